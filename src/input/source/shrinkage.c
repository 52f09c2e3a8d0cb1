/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/source/shrinkage.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/error.h"

bool check_not_shrunk(int fd, uint64_t size, GError **error)
{
	struct stat status;

	return fstat(fd, &status) || (uint64_t)status.st_size >= size ||
	       fail(error, ERROR_DATA,
	            "the file shrank from %" PRIu64 " to %" PRIu64
	            " bytes while it was read; is another program writing it?",
	            size, (uint64_t)status.st_size);
}
