/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/workers.h"

#include <glib.h>

/* No GThreadPool, whose threads are still running when it has been freed. */
struct Workers {
	JobFunction *run;
	void *data;
	GPtrArray *threads;

	GMutex lock; /* for all below, and for each job's `is_pending` */
	GQueue waiting;
	GCond has_work, job_is_done;
	unsigned started;
	bool is_closing;
};

Workers *workers_new(JobFunction *run, void *data)
{
	Workers *workers = g_new0(Workers, 1);

	workers->run = run;
	workers->data = data;
	workers->threads = g_ptr_array_new();
	g_mutex_init(&workers->lock);
	g_cond_init(&workers->has_work);
	g_cond_init(&workers->job_is_done);
	return workers;
}

void workers_free(Workers *workers)
{
	g_mutex_lock(&workers->lock);
	workers->is_closing = true;
	g_cond_broadcast(&workers->has_work);
	g_mutex_unlock(&workers->lock);
	for (guint i = 0; i < workers->threads->len; i++)
		g_thread_join(workers->threads->pdata[i]);
	g_ptr_array_unref(workers->threads);
	g_queue_clear(&workers->waiting);
	g_cond_clear(&workers->has_work);
	g_cond_clear(&workers->job_is_done);
	g_mutex_clear(&workers->lock);
	g_free(workers);
}

/* With the lock held. Returns false if no job is waiting. */
static bool do_next_job(Workers *workers, unsigned thread)
{
	Job *job = g_queue_pop_head(&workers->waiting);

	if (!job)
		return false;
	g_mutex_unlock(&workers->lock);
	workers->run(workers->data, job, thread);
	g_mutex_lock(&workers->lock);
	job->is_pending = false;
	g_cond_signal(&workers->job_is_done);
	return true;
}

static void *work(void *data)
{
	Workers *workers = data;

	g_mutex_lock(&workers->lock);
	for (unsigned thread = ++workers->started; !workers->is_closing;)
		if (!do_next_job(workers, thread))
			g_cond_wait(&workers->has_work, &workers->lock);
	g_mutex_unlock(&workers->lock);
	return NULL;
}

void workers_hire(Workers *workers, unsigned count)
{
	while (workers->threads->len < count)
		g_ptr_array_add(workers->threads, g_thread_new("worker", work, workers));
}

void workers_add(Workers *workers, Job *job)
{
	g_mutex_lock(&workers->lock);
	job->is_pending = true;
	g_queue_push_tail(&workers->waiting, job);
	g_cond_signal(&workers->has_work);
	g_mutex_unlock(&workers->lock);
}

void workers_wait(Workers *workers, const Job *job, bool helps)
{
	g_mutex_lock(&workers->lock);
	while (job->is_pending)
		if (!helps || !do_next_job(workers, 0))
			g_cond_wait(&workers->job_is_done, &workers->lock);
	g_mutex_unlock(&workers->lock);
}
