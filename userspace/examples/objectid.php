<?php
// SPDX-License-Identifier: MIT

function new_id(): string
{
    static $device;

    $device = $device ?: fopen('/dev/objectid', 'rb');
    $id = $device ? fread($device, 12) : false;
    if ($id === false || strlen($id) !== 12) {
        throw new RuntimeException('cannot read /dev/objectid');
    }
    return $id;
}

if (get_included_files()[0] === __FILE__) {
    echo bin2hex(new_id()), "\n";
}
