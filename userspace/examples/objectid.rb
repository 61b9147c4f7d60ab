# SPDX-License-Identifier: MIT

DEVICE = File.open('/dev/objectid', 'rb')

def new_id
  DEVICE.sysread(12)
end

puts new_id.unpack1('H*') if $PROGRAM_NAME == __FILE__
