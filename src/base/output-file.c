/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/output-file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file-io.h"
#include "base/interrupt.h"

enum { MAX_LOCK_TRIES = 4 };

typedef struct {
	char *path, *real_path;
	int fd; /* holds the lock; -1 for a device or a pipe, which runs may share */
	bool is_new, is_input;
	bool is_only_reserved; /* no output has claimed it yet */
	bool is_opened, is_released, is_spoiled;
	char *draft_path;
	int draft_fd;
} Claim;

static GMutex lock; /* for all below */
static GList *claims;
static unsigned awaited_outcomes;
static bool has_source_failed;

static bool fail_writing(const char *path, GError **error)
{
	return fail_errno(error, "cannot write %s", path);
}

static bool refers_to(int fd, const void *file)
{
	struct stat opened;

	return !fstat(fd, &opened) && is_same_file(&opened, file);
}

static bool has_name(int fd, const char *path)
{
	struct stat named;

	return !stat(path, &named) && refers_to(fd, &named);
}

static bool is_being_read(int fd)
{
	struct stat file;

	return !fstat(fd, &file) && find_reading_descriptor(refers_to, &file) >= 0;
}

static bool is_claimed_otherwise(const Claim *claim)
{
	for (GList *each = claims; each; each = each->next)
		if (each->data != claim && has_name(((Claim *)each->data)->fd, claim->path))
			return true;
	return false;
}

static void let_go(Claim *claim)
{
	if (claim->fd >= 0)
		close(claim->fd);
	claim->fd = -1;
	g_clear_pointer(&claim->real_path, free);
}

static bool take_lock(Claim *claim, GError **error)
{
	/* The run that held the lock until just now may have removed or replaced the file. */
	for (int tries = 0; tries < MAX_LOCK_TRIES && !has_name(claim->fd, claim->path); tries++) {
		struct stat old;

		let_go(claim);
		claim->is_new = stat(claim->path, &old);
		if (!claim->is_new && !S_ISREG(old.st_mode))
			return true;
		if (is_claimed_otherwise(claim))
			return fail(error, ERROR_ARGUMENT,
			            "cannot write %s: this run writes something else to the same "
			            "file; choose another name",
			            claim->path);
		claim->fd = open(claim->path, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
		if (claim->fd < 0)
			return fail_writing(claim->path, error);
		/* A file system that has no locks is still written to. */
		if (flock(claim->fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
			let_go(claim);
			return fail(error, ERROR_IO,
			            "cannot write %s: another run is writing it; wait for that, or "
			            "choose another name",
			            claim->path);
		}
		claim->is_input = is_being_read(claim->fd);
		claim->real_path = realpath(claim->path, NULL);
	}
	return true;
}

static Claim *claim_new(const char *path)
{
	return g_memdup2(&(Claim){ .path = g_strdup(path), .fd = -1, .draft_fd = -1 },
	                 sizeof(Claim));
}

static void remove_leftovers(const Claim *claim)
{
	if (claim->draft_path)
		unlink(claim->draft_path);
	if (claim->is_new && !claim->is_opened && claim->real_path &&
	    has_name(claim->fd, claim->real_path) && !lseek(claim->fd, 0, SEEK_END))
		unlink(claim->real_path);
}

static void claim_free(Claim *claim)
{
	claims = g_list_remove(claims, claim);
	remove_leftovers(claim);
	let_go(claim);
	if (claim->draft_fd >= 0)
		close(claim->draft_fd);
	g_free(claim->draft_path);
	g_free(claim->path);
	g_free(claim);
}

/* sigrok-cli exits on the spot at some errors. */
static void tidy_at_exit(void)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

	for (GList *each = claims; each; each = each->next)
		remove_leftovers(each->data);
}

static Claim *find_claim(const char *path)
{
	for (GList *each = claims; each; each = each->next) {
		Claim *claim = each->data;

		if (!claim->is_released && g_str_equal(claim->path, path))
			return claim;
	}
	return NULL;
}

static bool add_claim(const char *path, bool is_only_reserved, GError **error)
{
	static bool tidies_at_exit;
	Claim *claim = claim_new(path);

	if (!take_lock(claim, error)) {
		claim_free(claim);
		return false;
	}
	claim->is_only_reserved = is_only_reserved;
	if (is_only_reserved && claim->is_new && claim->real_path)
		interrupt_removes_empty_file(claim->real_path);
	claims = g_list_append(claims, claim);
	tidies_at_exit = tidies_at_exit || !atexit(tidy_at_exit);
	return true;
}

bool output_file_reserve(const char *path, GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

	return add_claim(path, true, error);
}

bool output_file_claim(const char *path, GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
	Claim *claim = find_claim(path);

	if (!claim || !claim->is_only_reserved)
		return add_claim(path, false, error);
	claim->is_only_reserved = false;
	/* The input was not open yet when the file was reserved. */
	claim->is_input = is_being_read(claim->fd);
	return true;
}

static bool create_draft(Claim *claim)
{
	struct stat input;

	if (!claim->real_path || fstat(claim->fd, &input))
		return false;

	g_autofree char *folder = g_path_get_dirname(claim->real_path);
	g_autofree char *path = g_build_filename(folder, "edgewise-XXXXXX.part", NULL);

	claim->draft_fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
	if (claim->draft_fd < 0)
		return false;
	claim->draft_path = g_steal_pointer(&path);
	fchmod(claim->draft_fd, input.st_mode & ACCESSPERMS);
	return true;
}

static int open_locked(Claim *claim, int access_mode, GError **error)
{
	int fd = -1;

	if (claim->fd < 0)
		fd = open(claim->path, access_mode | O_CLOEXEC);
	else if (claim->is_input ? create_draft(claim) : !ftruncate(claim->fd, 0))
		fd = fcntl(claim->is_input ? claim->draft_fd : claim->fd, F_DUPFD_CLOEXEC, 0);
	if (fd < 0)
		fail_writing(claim->path, error);
	claim->is_opened = fd >= 0;
	return fd;
}

static int open_unclaimed(const char *path, int access_mode, GError **error)
{
	Claim *claim = claim_new(path);
	bool is_free = take_lock(claim, error) &&
	               (!claim->is_input || fail(error, ERROR_ARGUMENT,
	                                         "cannot write %s: this run is reading it", path));
	int fd = is_free ? open_locked(claim, access_mode, error) : -1;

	claim_free(claim);
	return fd;
}

int output_file_open(const char *path, int access_mode, GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
	Claim *claim = find_claim(path);

	if (!claim || claim->is_opened)
		return open_unclaimed(path, access_mode, error);
	/* The user may have removed the empty file during a long wait for a trigger. */
	return take_lock(claim, error) ? open_locked(claim, access_mode, error) : -1;
}

static bool replace_input(Claim *claim, GError **error)
{
	if (claim->is_spoiled)
		return fail(error, ERROR_IO,
		            "%s is left as it was: it is also the input, and was not read and "
		            "written to the end",
		            claim->path);
	if (!lseek(claim->draft_fd, 0, SEEK_END))
		return fail(error, ERROR_IO,
		            "%s is left as it was: it is also the input, and the output is empty",
		            claim->path);
	/* Once the input is gone, the draft is the only copy, and must outlast a power cut. */
	if (fsync(claim->draft_fd) || rename(claim->draft_path, claim->real_path))
		return fail_writing(claim->path, error);
	g_clear_pointer(&claim->draft_path, g_free);
	return true;
}

static bool end_released_claims(GError **error)
{
	bool is_fine = true;

	for (GList *each = claims, *next; each; each = next) {
		Claim *claim = each->data;

		next = each->next;
		claim->is_spoiled |= has_source_failed;
		claim->is_released |= claim->is_only_reserved && !awaited_outcomes;
		if (!claim->is_released || (claim->draft_path && awaited_outcomes))
			continue;
		if (claim->draft_path && !replace_input(claim, is_fine ? error : NULL))
			is_fine = false;
		claim_free(claim);
	}
	has_source_failed = has_source_failed && awaited_outcomes;
	return is_fine;
}

bool output_file_release(const char *path, bool is_whole, GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
	Claim *claim = find_claim(path);

	claim->is_released = true;
	claim->is_spoiled |= !is_whole;
	return end_released_claims(error);
}

void output_files_await_outcome(void)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

	awaited_outcomes++;
}

bool output_files_take_outcome(bool has_succeeded, GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

	awaited_outcomes--;
	has_source_failed |= !has_succeeded;
	return end_released_claims(error);
}

void output_files_note_failure(void)
{
	output_files_await_outcome();
	output_files_take_outcome(false, NULL);
}
