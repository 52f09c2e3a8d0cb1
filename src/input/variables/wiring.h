/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Says for each code of a dump where in the state its values go. */
#pragma once

#include "input/stages/pipeline.h"
#include "input/variables/dump-options.h"
#include "input/variables/hierarchy.h"

typedef enum { TARGET_BITS, TARGET_EVENT, TARGET_REAL, TARGET_INTEGER } TargetKind;

enum { FLOATS_AGAIN = 2 };

/* How far a wire has gone towards showing that it is open drain; see open-drain.h. */
typedef enum __attribute__((packed)) {
	DRAIN_UNWATCHED, /* it is no wire, it has been 1, or z_level is given */
	DRAIN_NEVER_HIGH,
	DRAIN_FLOATED,    /* z */
	DRAIN_PULLED_LOW, /* z, 0 */
	DRAIN_RELEASED,   /* z, 0, z */
} DrainStage;

/* One variable's channels. Aliases are further targets of the same code. */
typedef struct {
	uint64_t mask;     /* the low `width` bits */
	uint32_t position; /* a bit of the state; for an analog target, a byte */
	uint32_t width, first_bit;
	TargetKind kind;
	uint32_t variable;
} Target;

typedef struct {
	/* Of its first target, at hand for the fast path; 0 if it has none. */
	uint64_t mask;
	uint32_t position;

	uint32_t first_target, target_count;
	uint32_t width;         /* the widest that it was declared with */
	bool is_plain;          /* declared, with nothing to set but bits among its lowest 64 */
	uint8_t times_floating; /* counted up to FLOATS_AGAIN */
	DrainStage drain;
} Code;

typedef struct {
	Code *codes; /* by number; the one for 0 has no targets */
	Target *targets;
	size_t target_count;
} Wiring;

/* Chooses and names the channels, adds them to `plan`, and wires the codes to them. */
bool wiring_init(Wiring *wiring, const Hierarchy *hierarchy, const DumpOptions *options,
                 Pipeline *pipeline, ChannelPlan *plan, GError **error);
void wiring_clear(Wiring *wiring);

/* Of the code's first chosen variable, which it must have. */
static inline const char *wiring_name_of(const Wiring *wiring, const Hierarchy *hierarchy,
                                         const Code *code)
{
	return hierarchy_variable(hierarchy, wiring->targets[code->first_target].variable)->name;
}
