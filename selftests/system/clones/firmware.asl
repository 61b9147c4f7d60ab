// SPDX-License-Identifier: GPL-2.0-only
// Generation ids that must be left alone, and with GOOD one under the other name.

#define VMGENID(name) Device (name) { Name (_HID, "VMGENCTR") Name (_UID, #name)

DefinitionBlock ("", "SSDT", 2, "OBJID", "VMGENID", 1)
{
	Scope (\_SB)
	{
		VMGENID(NONE) }
		VMGENID(VOID) Method (ADDR) { } }
		VMGENID(ZRO0) Name (ADDR, Package () { 0, 0 }) }
		VMGENID(BARE) Name (ADDR, 0xf0000) }
		VMGENID(HALF) Name (ADDR, Package () { 0xf0000 }) }
		VMGENID(TEXT) Name (ADDR, Package () { "f0000", 0 }) }
#ifdef GOOD
		VMGENID(SKEW) Name (ADDR, Package () { 0xf0001, 0 }) }
		VMGENID(BIOS) Name (ADDR, Package () { 0xf0000, 0 }) }
#endif
	}
}
