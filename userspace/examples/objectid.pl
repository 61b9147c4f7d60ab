# SPDX-License-Identifier: MIT

use strict;
use warnings;

open my $device, '<:raw', '/dev/objectid' or die "/dev/objectid: $!\n";

sub new_id {
    sysread $device, my $id, 12 or die "/dev/objectid: $!\n";
    return $id;
}

print unpack('H*', new_id()), "\n" unless caller;
1;
