# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# In the Debian root: the life of the Debian packages.

# install_packages new|old
install_packages()
{
	dpkg -i "$1"/{objectid,objectid-dkms,libobjectid1,libobjectid-dev}_*.deb
}

purge_packages()
{
	dpkg --purge objectid objectid-dkms libobjectid-dev libobjectid1
}

chroot_packages()
{
	check 'a second kernel installs' dpkg -i /next-kernel/*.deb
	add_package linux-image-cloud-amd64 "linux-image-$(kernel_release 6.1)" \
		>>/var/lib/dpkg/status
	note_paths

	check 'the packages install, and name the metapackage that future kernels need' \
		says 'no /dev/objectid: apt install linux-headers-cloud-amd64' install_packages new
	check_both_kernels 'in a chroot'
	check 'the unit is enabled' unit_is enabled
	check_files /usr
	check_manual
	check "the scripts warn of DKMS's key" warns_of_key /usr/libexec/objectid/hook load
	check 'they leave a built-in driver alone' \
		as_if_built_in prints '' env SYSTEMD_OFFLINE=0 sh -c \
		'cd /usr/libexec/objectid && ./hook load 2>/dev/null && ./hook unload 2>&1'
	check_old_kernels
	check 'initramfs-tools takes no copy of the module' initramfs_tools_has_no_copy
	check_dracut /usr/lib/dracut/dracut.conf.d/objectid.conf

	systemctl -q disable objectid-machine
	check 'a reinstall names the initramfs that has a copy' \
		says '/boot/initramfs-test.img has its own copy' install_packages new
	check_both_kernels 'after it'
	check 'a disabled unit stays so' unit_is disabled

	check 'a purge names that initramfs too' \
		as_if_loaded says '/boot/initramfs-test.img has its own copy' purge_packages
	check_no_module
	check 'the paths on the disk are those from before' same_paths
	check 'nothing was loaded or unloaded' prints '' cat /tmp/tripped
}

chroot_released_packages()
{
	check "the release's packages install" install_packages old
	check 'a program builds with them' build_holder /root/holder
	configure 42
}

# Prints the id that the holder answers with.
ask_holder()
{
	local id

	echo >&4 && read -r -t 120 id <&5 && echo "$id"
}

guest_upgrade_packages()
{
	local holder

	check "the release's module is loaded" \
		prints "$(version_of old)" cat /sys/module/objectid/version
	check 'its unit has numbered the host' eventually has_number 0x00002a
	check 'a service requires the unit' start_dependent
	mkfifo /tmp/{questions,answers}
	/root/holder </tmp/questions >/tmp/answers &
	holder=$!
	exec 4>/tmp/questions 5</tmp/answers
	check 'a program holds the device' is_id head -n 1 <&5

	check 'the new packages install over the release, and the host keeps its number' \
		keeps_number install_packages new
	check 'the keeper has taken it over' eventually is_kept 0x00002a
	check 'the program goes on getting ids' is_id ask_holder
	check 'DKMS has the new version alone' \
		prints "objectid/$(new_version), $(uname -r), x86_64: installed" dkms status
	check 'the unit is enabled' unit_is enabled
	check_ids 'on the old module'
	check "on it, the release's program runs with the new library" is_id /root/holder </dev/null
	check 'the new command says which version it is' says "$(version_of old)" objectid status
	exec 4>&-
	wait $holder

	check "the manual's reload works" follow 'Reloading the module'
	check 'it brings the new module' prints "$(new_version)" cat /sys/module/objectid/version
	check 'with the number' eventually is_kept 0x00002a
	check 'and the service still runs' systemctl is-active dependent
}

chroot_second_kernel()
{
	echo 'options objectid mask_pid=1 minor=243' >/etc/modprobe.d/objectid.conf
	check 'a second kernel installs' dpkg -i /next-kernel/*.deb
}

refused_if_locked_down()
{
	echo integrity >/sys/kernel/security/lockdown &&
		fails 1 'Operation not permitted' insmod /tmp/objectid.ko* &&
		dmesg | grep 'Lockdown: insmod: unsigned module loading is restricted'
}

refused_if_signatures_enforced()
{
	echo 1 >/sys/module/module/parameters/sig_enforce &&
		fails 1 'Key was rejected by service' insmod /tmp/objectid.ko*
}

check_going_back()
{
	local metrics=/var/lib/prometheus/node-exporter/objectid.prom

	mkdir -p ${metrics%/*} && objectid status --prometheus >$metrics
	check 'a service requires the unit again' start_dependent
	check "the manual's way back to the release works, and saves the number's second" \
		saves_second follow 'Going back' old
	check "the command is the release's" prints "objectid $(version_of old)" objectid --version
	check 'the host has its number' has_number 0x00002a
	check 'it passes the health check' objectid status --check
	check 'the service still runs' systemctl is-active dependent
	check "the release's units alone run, and none has failed or retries" \
		prints 'objectid-machine.service objectid-shutdown.service' running_units
	check 'no metrics of the newer version are left' test ! -e $metrics
	check 'nor is a bound, which nothing would advance' \
		fails 1 '' grep ^0x /var/lib/objectid/bound
}

guest_second_kernel()
{
	check 'the second kernel runs' test -e "/next-kernel/linux-image-$(uname -r)"_*.deb
	check 'with the new module' prints "$(new_version)" cat /sys/module/objectid/version
	check 'the unit has numbered the host' eventually is_kept 0x00002a
	check_ids 'on it'
	check "the release's program gets one too" is_id /root/holder </dev/null
	check 'mask_pid= in modprobe.d applies' \
		prints Y cat /sys/module/objectid/parameters/mask_pid
	check 'so does minor=' prints '10:243 444' stat -c '%Hr:%Lr %a' /dev/objectid
	cp "$(modinfo -n objectid)" /tmp
	rm /etc/modprobe.d/objectid.conf
	freeze_dkms

	check 'a service requires the unit' start_dependent
	check 'a reinstall stops neither, and the host keeps its number' \
		keeps_number dpkg -i new/objectid{,-dkms}_*.deb

	check "removing the module's package saves the number's second" \
		saves_second dpkg --remove objectid-dkms
	check 'and unloads it' is_unloaded
	check 'it installs again' dpkg -i new/objectid-dkms_*.deb
	check 'the host has its number back' eventually is_kept 0x00002a
	check_ids 'at once'
	check 'a program builds with pkg-config and gets an id' is_id use_library

	check 'a number is taken by hand, with the unit stopped' \
		sh -c 'systemctl stop objectid-machine && objectid machine 43'
	check "removing the command's package saves its second" saves_second dpkg --remove objectid
	check_no_units
	check 'it installs again' dpkg -i new/objectid_*.deb
	check 'and the configured number is back' eventually is_kept 0x00002a
	check_going_back
	check 'the packages purge' purge_packages
	check 'the module is unloaded' is_unloaded
	check "the administrator's file alone is left" prints /etc/objectid/machine leftovers

	check 'lockdown refuses the module with the documented error' refused_if_locked_down
	check 'so do enforced signatures' refused_if_signatures_enforced
}
