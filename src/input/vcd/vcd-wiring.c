/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-wiring.h"

#include "base/error.h"
#include "base/log.h"
#include "input/vcd/vcd-names.h"

static const VcdVariable *variable_at(const VcdHeader *header, size_t index)
{
	return &g_array_index(header->variables, VcdVariable, index);
}

static void append_path(const void *header, size_t index, GString *path)
{
	const VcdVariable *variable = variable_at(header, index);

	vcd_append_scopes(header, variable->scope, path);
	g_string_append_len(path, variable->name, (gssize)variable->stem_size);
}

static Signal candidate_of(const VcdHeader *header, const VcdVariable *variable,
                           const VcdOptions *options)
{
	bool is_analog = variable->kind == VCD_REAL ||
	                 (variable->kind == VCD_INTEGER && options->analog_integers &&
	                  variable->width && variable->width <= 64);

	return (Signal){ .width = is_analog ? 1 : variable->width,
		         .numbering = is_analog ? (BitNumbering){ 0 } : variable->numbering,
		         .depth = g_array_index(header->scopes, VcdScope, variable->scope).depth,
		         .source = variable->code - 1,
		         .is_analog = is_analog,
		         .is_constant = variable->kind == VCD_PARAMETER };
}

static void say_strings_are_skipped(const VcdHeader *header)
{
	const char *first = NULL;
	size_t count = 0;

	for (guint i = header->variables->len; i--;) {
		if (variable_at(header, i)->kind == VCD_STRING) {
			first = variable_at(header, i)->name;
			count++;
		}
	}
	if (first)
		log_notice("sigrok cannot show text, so string variables such as %s are skipped "
		           "(%zu in all)",
		           excerpt_of(first).text, count);
}

static VcdTarget target_of(const VcdVariable *variable, const Pick *pick, bool is_analog,
                           const SampleShape *shape, SampleShape *placed)
{
	VcdTarget target = { .width = is_analog ? variable->width : pick->width,
		             .first_bit = pick->first_bit };

	target.mask = low_bits(target.width);
	if (is_analog) {
		target.kind = variable->kind == VCD_REAL ? TARGET_REAL : TARGET_INTEGER;
		target.position = (uint32_t)shape_analog_offset(shape, placed->analog_channels++);
	} else {
		target.kind = variable->kind == VCD_EVENT && variable->width == 1 ? TARGET_EVENT
		                                                                  : TARGET_BITS;
		target.position = (uint32_t)placed->logic_channels;
		placed->logic_channels += pick->width;
	}
	return target;
}

static void wire(VcdWiring *wiring, const VcdHeader *header, const Signal *candidates,
                 const GArray *picks, const SampleShape *shape)
{
	VcdSignal *signals = wiring->signals = g_new0(VcdSignal, header->codes.count + 1);
	SampleShape placed = { 0 };

	wiring->targets = g_new(VcdTarget, picks->len);
	for (guint i = 0; i < header->variables->len; i++) {
		VcdSignal *signal = &signals[variable_at(header, i)->code];

		signal->width = MAX(signal->width, variable_at(header, i)->width);
		signal->is_plain = true;
	}
	for (guint i = 0; i < picks->len; i++)
		signals[variable_at(header, g_array_index(picks, Pick, i).signal)->code]
			.target_count++;
	for (uint32_t code = 1; code <= header->codes.count; code++) {
		signals[code].first_target = (uint32_t)wiring->target_count;
		wiring->target_count += signals[code].target_count;
		signals[code].target_count = 0;
	}
	for (guint i = 0; i < picks->len; i++) {
		const Pick *pick = &g_array_index(picks, Pick, i);
		const VcdVariable *variable = variable_at(header, pick->signal);
		VcdSignal *signal = &signals[variable->code];
		VcdTarget target = target_of(variable, pick, candidates[pick->signal].is_analog,
		                             shape, &placed);

		if (!signal->target_count) {
			signal->mask = target.mask;
			signal->position = target.position;
		}
		wiring->targets[signal->first_target + signal->target_count++] = target;
		signal->is_plain &=
			target.kind == TARGET_BITS && !target.first_bit && target.width <= 64;
	}
}

bool vcd_wiring_init(VcdWiring *wiring, const VcdHeader *header, const VcdOptions *options,
                     Pipeline *pipeline, ChannelPlan *plan, GError **error)
{
	size_t count = header->variables->len;
	g_autofree Signal *candidates = g_new(Signal, count);
	SignalList list = { candidates, count, options->most_channels, append_path, header };

	for (size_t i = 0; i < count; i++)
		candidates[i] = candidate_of(header, variable_at(header, i), options);

	g_autoptr(GArray) picks = pipeline_choose_signals(pipeline, &list, error);

	if (!picks)
		return false;
	if (!picks->len)
		return fail(error, ERROR_DATA, "the file has no signal that sigrok can show: %s",
		            count ? "its variables are all strings, or have no bits"
		                  : "it declares no variables");
	if (!*pipeline_options(pipeline)->signals)
		say_strings_are_skipped(header);
	if (!vcd_name_channels(header, candidates, picks, options->full_names, plan, error))
		return false;
	wire(wiring, header, candidates, picks, &plan->shape);
	return true;
}

void vcd_wiring_clear(VcdWiring *wiring)
{
	g_clear_pointer(&wiring->signals, g_free);
	g_clear_pointer(&wiring->targets, g_free);
}
