# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# In the Debian root: the life of the RPMs. Those in next/ are this tree's as version 9.9.

# Debian's rpm keeps its database in the home directory. It knows nothing of what
# dpkg has installed, so it cannot check dependencies. Its own PATH lacks the tripwires.
rpm()
{
	command rpm --dbpath /tmp/rpmdb --define "_install_script_path $PATH" "$@"
}

# install_rpms new|next. rpm succeeds even if a script fails, and only warns.
install_rpms()
{
	local output

	output=$(rpm --upgrade --nodeps "$1"/*.rpm 2>&1) && echo "$output" &&
		! grep 'scriptlet failed' <<<"$output"
}

erase_rpms()
{
	rpm --erase --nodeps objectid objectid-dkms libobjectid libobjectid-devel
}

verify_rpms()
{
	rpm --verify --all --nodeps
}

links_with_library()
{
	PKG_CONFIG_PATH=/usr/lib64/pkgconfig build_holder /tmp/holder &&
		LD_LIBRARY_PATH=/usr/lib64 ldd /tmp/holder | grep '=> /usr/lib64/libobjectid.so.1'
}

chroot_rpm()
{
	local kernel

	kernel=$(kernel_release 6.1)
	# On Fedora, the package filesystem has these.
	mkdir -p /usr/lib64/pkgconfig /usr/share/licenses
	note_paths
	check "the RPMs install, and warn of DKMS's key" warns_of_key install_rpms new
	check 'DKMS has built the module' prints "$(new_version)" module_version "$kernel"
	check 'rpm -V finds nothing amiss' prints '' verify_rpms
	check 'the unit is enabled' unit_is enabled
	check_files /usr
	check_manual
	check 'the command runs' prints "objectid $(new_version)" objectid --version
	check 'a program links with the library' links_with_library
	check 'which its package provides' says 'libobjectid.so.1(OBJECTID_1)' \
		rpm --query --provides libobjectid
	check 'make install refuses to overwrite them' \
		fails 2 'dnf remove objectid-dkms' make -C new/source install

	systemctl -q disable objectid-machine
	echo '# edited' >>/etc/cdi/objectid.yaml
	check 'the next version installs over them' install_rpms next
	check 'DKMS has that version alone' \
		prints "objectid/9.9, $kernel, x86_64: installed" dkms status
	check 'and so has the kernel' prints 9.9 module_version "$kernel"
	check 'a disabled unit stays so' unit_is disabled
	check 'rpm -V finds just the edited CDI spec' \
		prints 'S.5....T.  c /etc/cdi/objectid.yaml' eval 'verify_rpms; true'

	systemctl -q enable objectid-machine
	check 'the RPMs erase' as_if_loaded erase_rpms
	check_no_module
	check 'the edited spec is saved' rm -r /etc/cdi/objectid.yaml.rpmsave /etc/cdi
	check 'the paths on the disk are those from before' same_paths
	check 'nothing was loaded or unloaded' prints '' cat /tmp/tripped
}

# Leaves the module on the disk, for a guest that does without DKMS.
chroot_rpm_image()
{
	check 'the RPMs install in an image' install_rpms new
	cp -R /tmp/rpmdb /root
	configure 42
}

guest_rpm()
{
	cp -R /root/rpmdb /tmp
	freeze_dkms
	check "the image's unit has numbered the host" eventually is_kept 0x00002a
	check_ids 'after a boot'
	check 'a service requires the unit' start_dependent
	check 'an upgrade stops nothing, and the host keeps its number' \
		keeps_number install_rpms next

	check "erasing the module's RPM saves the number's second" \
		saves_second rpm --erase objectid-dkms
	check 'and unloads it' is_unloaded
	check 'it installs again' rpm --install --nodeps next/objectid-dkms-*.rpm
	check 'the host has its number back' eventually is_kept 0x00002a
	check 'erasing them all saves its second' saves_second erase_rpms
	check 'the module is unloaded' is_unloaded
	check_no_units
}
