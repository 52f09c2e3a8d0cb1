/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Preloaded into PulseView, this holds it up between making a segment and giving that its first
 * samples, as a busy computer does now and then.
 */
#include <dlfcn.h>
#include <unistd.h>

/* sigrok::Logic::data_pointer() */
#define DATA_POINTER "_ZN6sigrok5Logic12data_pointerEv"

enum { DELAY_US = 300000 };

__attribute__((visibility("default"))) void *slow_data_pointer(void *logic) __asm__(DATA_POINTER);

void *slow_data_pointer(void *logic)
{
	void *(*real)(void *);

	*(void **)&real = dlsym(RTLD_NEXT, DATA_POINTER);
	usleep(DELAY_US);
	return real(logic);
}
