// SPDX-License-Identifier: GPL-2.0-only
/* The process field is the tgid plus a secret offset, unless mask_pid=0. */

#include "test.h"

static uint16_t offset_of_caller(int fd)
{
	return process_of(read_id(fd)) - getpid();
}

TEST_F(disruptive, all_processes_share_one_offset)
{
	int fd = self->fd;
	uint16_t offset = offset_of_caller(fd);
	pid_t child;

	EXPECT_STREQ("Y\n", read_text("/sys/module/objectid/parameters/mask_pid"));
	for (int i = 0; i < 4; i++) {
		in_child(child, fork())
			must(offset_of_caller(fd) == offset);
		EXPECT_TRUE(succeeded(child));
	}
}

/* Each bit stays the same over 40 draws with a chance of 2^-39. */
TEST_F(disruptive, each_change_draws_all_16_bits)
{
	int fd = self->fd;
	uint16_t first = offset_of_caller(fd), varied = 0;

	for (int i = 0; i < 40; i++) {
		ASSERT_EQ(0, go_random());
		varied |= first ^ offset_of_caller(fd);
	}
	EXPECT_EQ(0xffff, varied);
}

TEST_F(disruptive, loads_and_numbers_draw_one_too)
{
	int fd = self->fd, by_load = 0, by_number = 0;

	for (int i = 0; i < 2; i++) {
		fd = reload_and_open(fd, "machine_id=7");
		by_load |= offset_of_caller(fd);
		ASSERT_EQ(0, assign(8, LAST_SECOND));
		by_number |= offset_of_caller(fd);
	}
	EXPECT_NE(0, by_load);
	EXPECT_NE(0, by_number);
}

/* Otherwise a read that is under way could get the new field with the old offset, out of order. */
TEST_F(disruptive, lapse_keeps_the_offset)
{
	uint16_t offset;

	ASSERT_EQ(0, assign(8, now() + HOUR));
	offset = offset_of_caller(self->fd);
	step_clock(2 * HOUR);
	EXPECT_EQ(offset, offset_of_caller(self->fd));
	EXPECT_EQ(1, sysfs_number("lapses"));
}

TEST_F(disruptive, mask_pid_0_gives_the_plain_tgid)
{
	int fd = reload_and_open(self->fd, "mask_pid=0");

	EXPECT_STREQ("N\n", read_text("/sys/module/objectid/parameters/mask_pid"));
	EXPECT_EQ(0, offset_of_caller(fd));
	ASSERT_EQ(0, go_random());
	EXPECT_EQ(0, offset_of_caller(fd));
	ASSERT_EQ(0, assign(8, LAST_SECOND));
	EXPECT_EQ(0, offset_of_caller(fd));
	step_clock(-HOUR);
	EXPECT_EQ(0, offset_of_caller(fd));
}

TEST_HARNESS_MAIN
