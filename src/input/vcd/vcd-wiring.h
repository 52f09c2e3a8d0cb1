/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Says for each identifier code where in the state its values go. */
#pragma once

#include "input/stages/pipeline.h"
#include "input/vcd/vcd-header.h"
#include "input/vcd/vcd-options.h"

typedef enum { TARGET_BITS, TARGET_EVENT, TARGET_REAL, TARGET_INTEGER } VcdTargetKind;

/* One variable's channels. Aliases are further targets of the same code. */
typedef struct {
	uint64_t mask;     /* the low `width` bits */
	uint32_t position; /* a bit of the state; for an analog target, a byte */
	uint32_t width, first_bit;
	VcdTargetKind kind;
} VcdTarget;

typedef struct {
	/* Of its first target, at hand for the fast path; 0 if it has none. */
	uint64_t mask;
	uint32_t position;

	uint32_t first_target, target_count;
	uint32_t width; /* the widest that it was declared with */
	bool is_plain;  /* declared, with nothing to set but bits among its lowest 64 */
} VcdSignal;

typedef struct {
	VcdSignal *signals; /* by the code's number; VCD_NO_CODE has one without targets */
	VcdTarget *targets;
	size_t target_count;
} VcdWiring;

/* Chooses and names the channels, adds them to `plan`, and wires the codes to them. */
bool vcd_wiring_init(VcdWiring *wiring, const VcdHeader *header, const VcdOptions *options,
                     Pipeline *pipeline, ChannelPlan *plan, GError **error);
void vcd_wiring_clear(VcdWiring *wiring);
