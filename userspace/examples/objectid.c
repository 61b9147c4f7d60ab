// SPDX-License-Identifier: MIT

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void)
{
	int device = open("/dev/objectid", O_RDONLY | O_CLOEXEC);
	unsigned char id[12];

	if (device < 0 || read(device, id, sizeof(id)) < 0)
		err(1, "/dev/objectid");

	for (size_t i = 0; i < sizeof(id); i++)
		printf("%02x", id[i]);
	return puts("") == EOF;
}
