# The alerts for a person that come from the log.

# An apply ends before the operator has answered, so it cannot show these itself. They are rare
# enough for a log-based policy.
resource "google_monitoring_alert_policy" "spec_file" {
  project               = var.project_id
  display_name          = "Freshet (${var.name}): a spec from Terraform was rejected or removed"
  severity              = "WARNING"
  combiner              = "OR"
  notification_channels = var.notification_channels
  user_labels           = merge(local.labels, { signal = "spec-file" })

  conditions {
    display_name = "What runs differs from what was applied"

    condition_matched_log {
      filter = join(" AND ", [
        "resource.type=\"cloud_run_revision\"",
        "resource.labels.service_name=(\"${local.function_names.requests}\" OR \"${local.function_names.ticks}\")",
        "jsonPayload.requestId=~\"^spec-file-\"",
        "jsonPayload.type=(\"rejected\" OR \"spec-removed\")",
      ])
      label_extractors = { pipeline = "EXTRACT(jsonPayload.pipeline)", reason = "EXTRACT(jsonPayload.reason)" }
    }
  }

  documentation {
    mime_type = "text/markdown"
    content   = "$${log.extracted_label.pipeline}: $${log.extracted_label.reason}\n\nA running job is untouched. Correct the entry in `pipelines` and apply again, or end a removed pipeline with `freshet delete`.\n\n${local.runbook["spec-file"]}"
  }

  alert_strategy {
    auto_close = "86400s"

    notification_rate_limit {
      period = "300s"
    }
  }

  depends_on = [google_project_service.apis]
}

# On the log and not the counter, which never falls and so would hide a job's later letters.
resource "google_monitoring_alert_policy" "refused_changes" {
  project               = var.project_id
  display_name          = "Freshet (${var.name}): a sink refused changes"
  severity              = "ERROR"
  combiner              = "OR"
  notification_channels = var.notification_channels
  user_labels           = merge(local.labels, { signal = "refused-changes" })

  conditions {
    display_name = "A job wrote dead letters"

    condition_matched_log {
      filter = join(" AND ", [
        "resource.type=\"dataflow_step\"",
        "jsonPayload.message:\"Freshet wrote dead letters\"",
        "jsonPayload.message:\"${local.dead_letters}\"",
      ])
      label_extractors = { job_name = "EXTRACT(resource.labels.job_name)" }
    }
  }

  documentation {
    mime_type = "text/markdown"
    content   = "The job $${log.extracted_label.job_name} goes on, but some changes did not reach its sink. They are kept whole under ${local.dead_letters}, each with its reason. List them with `freshet dead-letters NAME`, remove the cause, and add `--replay`. To give them up, add `--discard`.\n\n${local.runbook["refused-changes"]}"
  }

  alert_strategy {
    auto_close = "86400s"

    notification_rate_limit {
      period = "3600s"
    }
  }

  depends_on = [google_project_service.apis]
}
