# SPDX-License-Identifier: MIT

DEVICE = File.open('/dev/objectid', 'rb')

def new_id
  id = DEVICE.sysread(12)
  id.bytesize == 12 ? id : raise(EOFError)
rescue EOFError
  raise IOError, '/dev/objectid gave no id'
end

puts new_id.unpack1('H*') if $PROGRAM_NAME == __FILE__
