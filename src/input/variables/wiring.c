/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/variables/wiring.h"

#include "base/error.h"
#include "base/log.h"
#include "input/variables/naming.h"

static void append_path(const void *hierarchy, size_t index, GString *path)
{
	const Variable *variable = hierarchy_variable(hierarchy, index);

	append_scopes(hierarchy, variable->scope, path);
	g_string_append_len(path, variable->name, (gssize)variable->stem_size);
}

static Signal signal_of(const Hierarchy *hierarchy, const Variable *variable,
                        const DumpOptions *options)
{
	bool is_analog = variable->kind == VARIABLE_REAL ||
	                 (variable->kind == VARIABLE_INTEGER && options->analog_integers &&
	                  variable->width && variable->width <= 64);

	return (Signal){ .width = is_analog ? 1 : variable->width,
		         .numbering = is_analog ? (BitNumbering){ 0 } : variable->numbering,
		         .depth = hierarchy_scope(hierarchy, variable->scope)->depth,
		         .source = variable->code - 1,
		         .is_analog = is_analog,
		         .is_constant = variable->kind == VARIABLE_PARAMETER };
}

static void say_strings_are_skipped(const Hierarchy *hierarchy)
{
	const char *first = NULL;
	size_t count = 0;

	for (guint i = hierarchy->variables->len; i--;) {
		if (hierarchy_variable(hierarchy, i)->kind == VARIABLE_STRING) {
			first = hierarchy_variable(hierarchy, i)->name;
			count++;
		}
	}
	if (first)
		log_notice("sigrok cannot show text, so string variables such as %s are skipped "
		           "(%zu in all)",
		           excerpt_of(first).text, count);
}

static Target target_of(const Variable *variable, const Pick *pick, bool is_analog,
                        const SampleShape *shape, SampleShape *placed)
{
	Target target = { .width = is_analog ? variable->width : pick->width,
		          .first_bit = pick->first_bit,
		          .variable = (uint32_t)pick->signal };

	target.mask = low_bits(target.width);
	if (is_analog) {
		target.kind = variable->kind == VARIABLE_REAL ? TARGET_REAL : TARGET_INTEGER;
		target.position = (uint32_t)shape_analog_offset(shape, placed->analog_channels++);
	} else {
		target.kind = variable->kind == VARIABLE_EVENT && variable->width == 1
		                      ? TARGET_EVENT
		                      : TARGET_BITS;
		target.position = (uint32_t)placed->logic_channels;
		placed->logic_channels += pick->width;
	}
	return target;
}

static void wire(Wiring *wiring, const Hierarchy *hierarchy, const Signal *signals,
                 const GArray *picks, const SampleShape *shape)
{
	Code *codes = wiring->codes = g_new0(Code, hierarchy->code_count + 1);
	SampleShape placed = { 0 };

	wiring->targets = g_new(Target, picks->len);
	for (guint i = 0; i < hierarchy->variables->len; i++) {
		Code *code = &codes[hierarchy_variable(hierarchy, i)->code];

		code->width = MAX(code->width, hierarchy_variable(hierarchy, i)->width);
		code->is_plain = true;
	}
	for (guint i = 0; i < picks->len; i++)
		codes[hierarchy_variable(hierarchy, g_array_index(picks, Pick, i).signal)->code]
			.target_count++;
	for (uint32_t number = 1; number <= hierarchy->code_count; number++) {
		codes[number].first_target = (uint32_t)wiring->target_count;
		wiring->target_count += codes[number].target_count;
		codes[number].target_count = 0;
	}
	for (guint i = 0; i < picks->len; i++) {
		const Pick *pick = &g_array_index(picks, Pick, i);
		const Variable *variable = hierarchy_variable(hierarchy, pick->signal);
		Code *code = &codes[variable->code];
		Target target =
			target_of(variable, pick, signals[pick->signal].is_analog, shape, &placed);

		if (!code->target_count) {
			code->mask = target.mask;
			code->position = target.position;
		}
		wiring->targets[code->first_target + code->target_count++] = target;
		code->is_plain &=
			target.kind == TARGET_BITS && !target.first_bit && target.width <= 64;
	}
}

bool wiring_init(Wiring *wiring, const Hierarchy *hierarchy, const DumpOptions *options,
                 Pipeline *pipeline, ChannelPlan *plan, GError **error)
{
	size_t count = hierarchy->variables->len;
	g_autofree Signal *signals = g_new(Signal, count);
	SignalList list = { signals, count, options->most_channels, append_path, hierarchy };

	for (size_t i = 0; i < count; i++)
		signals[i] = signal_of(hierarchy, hierarchy_variable(hierarchy, i), options);

	g_autoptr(GArray) picks = pipeline_choose_signals(pipeline, &list, error);

	if (!picks)
		return false;
	if (!picks->len)
		return fail(error, ERROR_DATA, "the file has no signal that sigrok can show: %s",
		            count ? "its variables are all strings, or have no bits"
		                  : "it declares no variables");
	if (!*pipeline_options(pipeline)->signals)
		say_strings_are_skipped(hierarchy);
	if (!name_channels(hierarchy, signals, picks, options->full_names, plan, error))
		return false;
	wire(wiring, hierarchy, signals, picks, &plan->shape);
	return true;
}

void wiring_clear(Wiring *wiring)
{
	g_clear_pointer(&wiring->codes, g_free);
	g_clear_pointer(&wiring->targets, g_free);
}
