// SPDX-License-Identifier: MIT

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void)
{
	int device = open("/dev/objectid", O_RDONLY | O_CLOEXEC);
	unsigned char id[12];
	ssize_t size = device < 0 ? -1 : read(device, id, sizeof(id));

	if (size < 0)
		err(1, "/dev/objectid");
	if (size != sizeof(id))
		errx(1, "/dev/objectid gave no id");

	for (size_t i = 0; i < sizeof(id); i++)
		printf("%02x", id[i]);
	return puts("") == EOF;
}
