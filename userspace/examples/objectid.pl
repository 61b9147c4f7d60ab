# SPDX-License-Identifier: MIT

use strict;
use warnings;

open my $device, '<:raw', '/dev/objectid' or die "/dev/objectid: $!\n";

sub new_id {
    my $size = sysread($device, my $id, 12) // die "/dev/objectid: $!\n";
    $size == 12 or die "/dev/objectid gave no id\n";
    return $id;
}

print unpack('H*', new_id()), "\n" unless caller;
1;
