# The alerts that need a person. Each key is the anchor of its entry in the runbook.

locals {
  pipeline_label = "$${metric.label.pipeline}"
  subscription   = "resource.type=\"pubsub_subscription\" AND resource.labels.subscription_id"

  # In PromQL: the age of each job's watermark, and two gauges by the name of the pipeline's job.
  job_age = format(
    "%s{monitored_resource=\"dataflow_job\", project_id=\"%s\", job_name=~%s}",
    "dataflow_googleapis_com:job_data_watermark_age", var.project_id, local.job_name_regex,
  )
  job_gauge = { for name in ["pass_failed", "freshness_target_seconds"] : name => format(
    "max by (job_name) (label_replace(last_over_time(custom_googleapis_com:%s{monitored_resource=\"global\"}[1d]), \"job_name\", \"$1\", \"pipeline\", \"(.+)\"))",
    replace(trimprefix(google_monitoring_metric_descriptor.gauge[name].type, "custom.googleapis.com/"), "/", "_"),
  ) }

  # A job that is catching up in good time needs nobody: it has 20 minutes from its start to get its
  # workers, and after that the trend of its last 10 minutes must reach the threshold within two hours.
  # So each job counts with the lower of its age and the age that it is heading for. The trend is
  # between the lowest ages of two windows, which a passing spike does not move.
  job_outlook = format(
    "max by (job_name) ((last_over_time(%[1]s[10m]) + 12 * clamp_max(min_over_time(%[1]s[10m]) - min_over_time(%[1]s[10m] offset 10m), 0)) and last_over_time(%[1]s[10m] offset 20m))",
    local.job_age,
  )

  # The age is Dataflow's own, so that a broken operator cannot hide a stale stream. A stream within
  # its own target is not stale, as when it has just been woken. Unless the jobs are given, one is
  # Freshet's if it is named after a pipeline that a tick reported in the last day.
  stale_jobs = join(" ", concat(
    ["${local.job_outlook} > ${var.alerts.stale_after_minutes * 60}"],
    ["unless on (job_name) ${local.job_outlook} <= on (job_name) ${local.job_gauge.freshness_target_seconds}"],
    var.alerts.job_name_regex != null ? [] : ["and on (job_name) ${local.job_gauge.pass_failed}"],
  ))

  people_alerts = {
    gap = {
      title      = "changes were lost to retention"
      severity   = "CRITICAL"
      conditions = [{ name = "A gap is open", filter = local.gauge.open_gaps, above = 0, minutes = 0 }]
      advice     = "Some changes never reached the sink of ${local.pipeline_label}. `freshet status ${local.pipeline_label}` gives the period and the backfill's progress. Tell the sink's consumers. This closes once a backfill has finished, or once you accept the gap with `freshet backfill ${local.pipeline_label} --cancel`."
    }
    retention-at-risk = {
      title      = "retention is at risk"
      severity   = "ERROR"
      conditions = [{ name = "The position is near the end of retention", filter = local.gauge.retention_risk, above = 0, minutes = 0 }]
      advice     = "${local.pipeline_label} will lose changes unless it catches up. `freshet status ${local.pipeline_label}` gives the time left and the cause. Resume it, repair its sink, or give it more workers with `freshet pin`."
    }
    escalation = {
      title    = "a pipeline needs a person"
      severity = "ERROR"
      conditions = [
        { name = "The operator has escalated", filter = local.gauge.escalations, above = 0, minutes = 0 },
        # Dead letters or a rollback can stand for days, and an open incident notifies nobody again.
        { name = "The operator has escalated a second matter", filter = local.gauge.escalations, above = 1, minutes = 0 },
        { name = "The operator has escalated a third matter", filter = local.gauge.escalations, above = 2, minutes = 0 },
        { name = "The operator has escalated a fourth matter", filter = local.gauge.escalations, above = 3, minutes = 0 },
        { name = "The operator's passes keep failing", filter = local.gauge.pass_failed, above = 0, minutes = 10 },
      ]
      advice = "Freshet cannot repair ${local.pipeline_label} by itself. `freshet status ${local.pipeline_label}` says what to do. If its passes fail, the reason is in the log of the function ${local.function_names.ticks}."
    }
    dead-letters = {
      title    = "a request or alert was never handled"
      severity = "ERROR"
      conditions = [{
        name   = "Dead letters are waiting", above = 0, minutes = 0
        filter = "metric.type=\"pubsub.googleapis.com/subscription/num_undelivered_messages\" AND ${local.subscription}=\"${google_pubsub_subscription.dead_letters.name}\""
      }]
      advice = "Every delivery of a message failed. Read it with `gcloud pubsub subscriptions pull ${local.topics.dead-letters} --project=${var.project_id}`, fix the error in the functions' log, and send the request again if it is still wanted. This closes once the message is acknowledged."
    }
    operator-silent = {
      title    = "the operator has fallen silent"
      severity = "CRITICAL"
      conditions = [
        { name = "No tick has finished", filter = local.gauge.heartbeat, absent = true, minutes = 10 },
        { name = "Ticks get to too few pipelines", filter = local.gauge.heartbeat, below = 1, minutes = 10 },
        # A heartbeat that was never written is not missed, so this covers a first start that fails.
        {
          name   = "Ticks are not being handled", above = 300, minutes = 10
          filter = "metric.type=\"pubsub.googleapis.com/subscription/oldest_unacked_message_age\" AND ${local.subscription}=\"${google_pubsub_subscription.push["ticks"].name}\""
        },
      ]
      advice = "Jobs keep running, but nothing scales or restarts them, no sleeping pipeline wakes, and the alerts on gaps, retention and escalations are blind. Check that the scheduler job ${var.name}-tick is enabled, then read the log of the function ${local.function_names.ticks}."
    }
    stale-stream = {
      title      = "a stream is stale"
      severity   = "ERROR"
      conditions = [{ name = "The watermark is old", query = local.stale_jobs, minutes = 5 }]
      advice     = "The job $${metric_or_resource.label.job_name} is more than ${var.alerts.stale_after_minutes} minutes behind. `freshet status $${metric_or_resource.label.job_name}` says why, and what Freshet is doing about it. If that is out of date, look at the job in the Dataflow console."
    }
  }

  runbook = {
    for anchor in concat(keys(local.people_alerts), ["spec-file", "refused-changes"]) : anchor => (
      var.alerts.docs_base_url == null
      ? "Runbook: `docs/runbook.md#${anchor}` in Freshet's repository."
      : "[Runbook](${trimsuffix(var.alerts.docs_base_url, "/")}/docs/runbook.md#${anchor})"
    )
  }
}

resource "google_monitoring_alert_policy" "people" {
  for_each = local.people_alerts

  project               = var.project_id
  display_name          = "Freshet (${var.name}): ${each.value.title}"
  severity              = each.value.severity
  combiner              = "OR"
  notification_channels = var.notification_channels
  user_labels           = merge(local.labels, { signal = each.key })

  dynamic "conditions" {
    for_each = each.value.conditions
    content {
      display_name = conditions.value.name

      dynamic "condition_threshold" {
        for_each = try({ COMPARISON_GT = conditions.value.above }, { COMPARISON_LT = conditions.value.below }, {})
        content {
          filter          = conditions.value.filter
          comparison      = condition_threshold.key
          threshold_value = condition_threshold.value
          duration        = "${conditions.value.minutes * 60}s"

          # Wider than a tick, so that one which runs late leaves no hole.
          aggregations {
            alignment_period   = "120s"
            per_series_aligner = "ALIGN_MAX"
          }
        }
      }

      dynamic "condition_prometheus_query_language" {
        for_each = try([conditions.value.query], [])
        content {
          query               = condition_prometheus_query_language.value
          duration            = "${conditions.value.minutes * 60}s"
          evaluation_interval = "60s"
        }
      }

      dynamic "condition_absent" {
        for_each = try(conditions.value.absent, false) ? [1] : []
        content {
          filter   = conditions.value.filter
          duration = "${conditions.value.minutes * 60}s"

          aggregations {
            alignment_period   = "120s"
            per_series_aligner = "ALIGN_MAX"
          }
        }
      }
    }
  }

  documentation {
    mime_type = "text/markdown"
    content   = "${each.value.advice}\n\n${local.runbook[each.key]}"
  }

  # The series of a deleted pipeline or an ended job just stop. Silence itself must stay open.
  alert_strategy {
    auto_close = each.key == "operator-silent" ? "604800s" : "1800s"
  }
}
