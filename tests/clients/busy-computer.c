/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Preloaded into PulseView, this holds up its threads where a busy computer makes it crash. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

/* sigrok::Logic::data_pointer() */
#define DATA_POINTER "_ZN6sigrok5Logic12data_pointerEv"

enum { DELAY_US = 300000 };

EXPORTED void *slow_data_pointer(void *logic) __asm__(DATA_POINTER);
EXPORTED int srd_session_new(void *session);

/* Between making a segment and giving that its samples. */
void *slow_data_pointer(void *logic)
{
	void *(*real)(void *);

	*(void **)&real = dlsym(RTLD_NEXT, DATA_POINTER);
	usleep(DELAY_US);
	return real(logic);
}

/* Between making the first decoding session and giving that an instance. */
int srd_session_new(void *session)
{
	static atomic_int calls;
	int (*real)(void *);

	*(void **)&real = dlsym(RTLD_NEXT, "srd_session_new");

	int status = real(session);

	if (!calls++)
		usleep(DELAY_US);
	return status;
}
