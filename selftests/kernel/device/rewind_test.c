// SPDX-License-Identifier: GPL-2.0-only
/* No id is over 60 seconds ahead of the clock: the module moves to a new random field. */

#include "test.h"
#include "ways.h"

#define RT_RUNTIME "/proc/sys/kernel/sched_rt_runtime_us"

/* Leaves ids in the lease. */
static struct objectid warm_up(enum way way, int fd)
{
	for (int i = 0; i < 99; i++)
		id_by(way, fd);
	return id_by(way, fd);
}

TEST_F(disruptive, order_holds_at_60_seconds_and_the_field_changes_at_61)
{
	for (int way = 0; way < BY_LIBRARY; way++) {
		struct objectid before = warm_up(way, self->fd), id;
		int64_t edge = seconds_of(before) - LEAD_MAX;

		set_clock(edge);
		id = id_by(way, self->fd);
		EXPECT_EQ(machine_of(before), machine_of(id));
		EXPECT_TRUE(below(before, id));
		EXPECT_EQ(way, sysfs_number("rewinds"));

		clear_log();
		do {
			set_clock(edge - 1);
			id = id_by(way, self->fd);
		} while (machine_of(id) == machine_of(before) && now() != edge - 1);
		EXPECT_NE(machine_of(before), machine_of(id));
		EXPECT_FRESH(id, edge - 1);
		EXPECT_TRUE(logged("61 seconds ahead of the clock, so the machine field has changed"));
		EXPECT_EQ(way + 1, generation(self->fd));
		EXPECT_EQ(way + 1, sysfs_number("rewinds"));
	}
}

TEST_F(disruptive, used_up_lane_at_60_seconds_waits_for_the_clock)
{
	struct objectid first = read_id(self->fd), id;

	set_clock(seconds_of(first) - LEAD_MAX);
	id = use_up_second();
	EXPECT_GE(now() + LEAD_MAX, (int64_t)seconds_of(id));

	id = read_id(self->fd);
	EXPECT_GE(now() + LEAD_MAX, (int64_t)seconds_of(id));
	EXPECT_LT(seconds_of(first), seconds_of(id));
	EXPECT_EQ(machine_of(first), machine_of(id));
}

TEST_F(disruptive, signal_fails_no_read_that_needs_a_rewind)
{
	struct objectid id = read_id(self->fd);

	on_signal(SIGALRM, do_nothing);
	alarm_every(2000);
	for (int i = 0; i < 20; i++) {
		step_clock(-HOUR);
		EXPECT_EQ(ID_SIZE, read(self->fd, &id, ID_SIZE));
	}
	alarm_every(0);
	EXPECT_EQ(20, sysfs_number("rewinds"));
}

static int step_back_and_look(void)
{
	step_clock(-HOUR);
	return !sysfs_number("rewinds");
}

TEST_F(disruptive, sysfs_shows_a_rewind_though_nobody_reads)
{
	read_id(self->fd);
	EXPECT_TRUE(wakes_poll(step_back_and_look));
	EXPECT_EQ(0, sysfs_number("latest"));
}

TEST_F(disruptive, number_ends_and_its_request_stays)
{
	unsigned long long asked;
	int64_t served;

	ASSERT_EQ(0, assign(7, LAST_SECOND));
	asked = serial();
	step_clock(HOUR);
	served = seconds_of(read_id(self->fd));
	step_clock(-HOUR);

	EXPECT_NE(7, machine_of(read_id(self->fd)));
	EXPECT_TRUE(numbering_has("number=7 source=assigned end=rewind"));
	EXPECT_EQ(served, numbering("served"));
	EXPECT_EQ(0, sysfs_number("ceiling"));
	set_clock(served);
	EXPECT_EQ(0, take_number(asked, 7, served, LAST_SECOND));
}

TEST_F(disruptive, number_taken_on_a_fast_clock_ends_and_has_served_nothing)
{
	int64_t start = now();
	struct objectid id;

	step_clock(HOUR);
	ASSERT_EQ(0, assign(7, LAST_SECOND));
	set_clock(start);

	id = read_id(self->fd);
	EXPECT_FRESH(id, start);
	EXPECT_TRUE(numbering_has("number=7 source=assigned end=rewind served=0 earliest=0 "));
}

TEST_F(disruptive, ids_after_a_lapse_on_a_fast_clock_do_not_count_against_the_number)
{
	int64_t served;

	ASSERT_EQ(0, assign(7, now() + HOUR));
	served = seconds_of(read_id(self->fd));
	step_clock(1000 * HOUR);
	read_id(self->fd);
	set_clock(served);

	EXPECT_EQ(1, sysfs_number("rewinds"));
	EXPECT_TRUE(numbering_has("end=lapse"));
	EXPECT_EQ(served, numbering("served"));
}

TEST_F(disruptive, machine_id_ends_and_cancels_a_take_of_it)
{
	unsigned long long asked;
	int64_t served;

	self->fd = reload_and_open(self->fd, "machine_id=7");
	ASSERT_EQ(0, ask(serial(), "active"));
	asked = serial();
	step_clock(HOUR);
	served = seconds_of(read_id(self->fd));
	step_clock(-HOUR);

	EXPECT_NE(7, machine_of(read_id(self->fd)));
	EXPECT_EQ(ECANCELED, take_number(asked, 7, 0, LAST_SECOND));
	EXPECT_TRUE(numbering_has("number=7 source=parameter end=rewind"));
	EXPECT_EQ(served, numbering("served"));
	step_clock(2 * HOUR);
	EXPECT_STREQ("random\n", read_text(SYSFS "machine_source"));
}

TEST_F(disruptive, batch_is_cut_short_at_a_whole_id)
{
	size_t size = 8000000 * ID_SIZE;
	struct objectid *ids = shared_memory(size);
	pid_t stepper;
	ssize_t got;

	do {
		memset(ids, 0, ID_SIZE);
		in_child(stepper, fork()) {
			while (!seconds_of(ids[0]))
				sched_yield();
			step_clock(-HOUR);
		}
		got = read(self->fd, ids, size);
		ASSERT_TRUE(succeeded(stepper));
	} while (got == size);

	ASSERT_LT(0, got);
	EXPECT_EQ(0, got % ID_SIZE);
	EXPECT_TRUE(increasing(ids, got / ID_SIZE));
}

/* It spins at a real-time priority, so the rewind has to run on another CPU. */
TEST_F(disruptive, reader_that_may_not_sleep_gets_eagain_and_then_an_id)
{
	int fd = self->fd, modes[] = { O_NONBLOCK, 0 }, flags[] = { 0, RWF_NOWAIT };
	char *runtime = strdup(read_text(RT_RUNTIME));
	struct objectid id;
	struct iovec one = { &id, ID_SIZE };

	move_to_cpu(1);
	ASSERT_EQ(0, sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }));
	ASSERT_TRUE(write_text(RT_RUNTIME, "-1"));
	for (int i = 0; i < 2; i++) {
		int64_t end = uptime() + 60;

		/* A spin can leave a rewind queued, which might come before the next read. */
		fd = reload_and_open(fd, "");
		ASSERT_EQ(0, fcntl(fd, F_SETFL, modes[i]));
		read_id(fd);
		step_clock(-HOUR);
		EXPECT_EQ(EAGAIN, error_of(preadv2(fd, &one, 1, -1, flags[i])));
		while (preadv2(fd, &one, 1, -1, flags[i]) < 0 && uptime() < end)
			;
		EXPECT_GT(end, uptime());
		EXPECT_GE(now(), (int64_t)seconds_of(id));
		EXPECT_EQ(1, sysfs_number("rewinds"));
	}
	EXPECT_TRUE(write_text(RT_RUNTIME, runtime));
}

#define REWINDS		60
#define MAX_IDS		400000

enum { BY_URING = BY_LIBRARY, BY_NONBLOCK, JUMPER };

static struct objectid drawn[MAX_IDS];
static atomic_uint count, jumps, fields[JUMPER];
static atomic_bool stop;

static struct objectid draw(long role, int fd, struct uring *ring)
{
	struct objectid id;

	if (role < BY_LIBRARY)
		return id_by(role, fd);
	if (role == BY_URING)
		must(uring_read(ring, fd, &id, ID_SIZE) == ID_SIZE);
	while (role == BY_NONBLOCK && read(fd, &id, ID_SIZE) != ID_SIZE)
		must(errno == EAGAIN && !usleep(1000));
	return id;
}

static void read_until_stopped(long role)
{
	int fd = open_device(role == BY_NONBLOCK ? O_NONBLOCK : 0);
	struct uring *ring = role == BY_URING ? uring_open() : NULL;
	struct objectid last = { 0 };

	for (unsigned int i = 1; !stop; i++) {
		unsigned int before = jumps;
		struct objectid id = draw(role, fd, ring);
		int64_t clock = now();

		/* An odd count is a jump under way. */
		must(seconds_of(id) <= clock + LEAD_MAX || before % 2 || before != jumps);
		/* A worker of io_uring may have read it. */
		must(machine_of(id) != machine_of(last) || below(last, id) || role == BY_URING);
		fields[role] += machine_of(id) != machine_of(last);
		drawn[count++ % MAX_IDS] = last = id;
		if (i % 50 == 0)
			usleep(1000);
	}
}

/* The clock jumps between the same two seconds until each reader has had many fields. */
static void *jump_or_read(void *arg)
{
	int64_t low = now();

	if ((long)arg != JUMPER)
		read_until_stopped((long)arg);
	for (int role = 0; !stop; usleep(rand() % 10000)) {
		jumps++;
		set_clock(jumps % 4 == 1 ? low + HOUR : low);
		jumps++;
		role += fields[role] > REWINDS;
		stop = role == JUMPER;
	}
	return NULL;
}

TEST_F(disruptive, clock_that_keeps_jumping_stalls_nobody_and_repeats_nothing)
{
	run_threads(jump_or_read, JUMPER + 1);
	EXPECT_LE(REWINDS, sysfs_number("rewinds"));
	EXPECT_EQ(0, count_repeats(drawn, count < MAX_IDS ? count : MAX_IDS));
}

TEST_HARNESS_MAIN
