# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# In a chroot: "make signed-module". That Secure Boot accepts it is another suite's to show.

new_key()
{
	openssl req -new -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:secp384r1 \
		-subj "/CN=$1/" -keyout "/tmp/$1.key" -outform DER -out "/tmp/$1.der" 2>/dev/null
}

# sign VARIABLE=VALUE...
sign()
{
	make -s -C /tmp/signing signed-module KDIR="/lib/modules/$(kernel_release 6.1)/build" "$@"
}

unpack_signed()
{
	tar -C / -xvf /tmp/signing/build/objectid-*.tar | xargs && depmod "$1" && test -L /lib
}

chroot_signed_module()
{
	local kernel files

	kernel=$(kernel_release 6.1)
	files=$(echo etc/{cdi/objectid.yaml,{dracut.conf,modules-load}.d/objectid.conf} \
		"lib/modules/$kernel/updates/objectid.ko")
	cp -R new/source /tmp/signing
	new_key fleet
	new_key other

	check 'signed-module asks for a key' fails 2 'KEY=... CERT=...' sign
	check 'and names one that is missing' \
		fails 2 'cannot read KEY=/tmp/none' sign KEY=/tmp/none CERT=/tmp/fleet.der
	check "and refuses another key's certificate" \
		fails 2 'They must be a pair' sign KEY=/tmp/other.key CERT=/tmp/fleet.der
	check 'it names its archive' prints "build/objectid-$(new_version)-$kernel.tar" \
		sign KEY=/tmp/fleet.key CERT=/tmp/fleet.der
	check 'which has the module and its configuration alone' \
		prints "$files" unpack_signed "$kernel"
	check "the kernel's module has the fleet's signature" \
		prints fleet modinfo -F signer -k "$kernel" objectid
}
