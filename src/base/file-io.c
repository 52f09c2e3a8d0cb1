/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/file-io.h"

#include <errno.h>
#include <unistd.h>

bool write_fully(int fd, const void *data, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t count =
			TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, size - done));

		if (count < 0)
			return false;
		done += (size_t)count;
	}
	return true;
}

bool write_fully_at(int fd, const void *data, size_t size, uint64_t offset)
{
	for (size_t done = 0; done < size;) {
		ssize_t count = TEMP_FAILURE_RETRY(
			pwrite(fd, (const char *)data + done, size - done, (off_t)(offset + done)));

		if (count < 0)
			return false;
		done += (size_t)count;
	}
	return true;
}

bool read_fully_at(int fd, void *data, size_t size, uint64_t offset)
{
	for (size_t done = 0; done < size;) {
		ssize_t count = TEMP_FAILURE_RETRY(
			pread(fd, (char *)data + done, size - done, (off_t)(offset + done)));

		if (count == 0)
			errno = ENODATA;
		if (count <= 0)
			return false;
		done += (size_t)count;
	}
	return true;
}
