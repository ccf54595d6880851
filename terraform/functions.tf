locals {
  # By the topic that feeds each.
  entry_points = {
    requests = "dev.freshet.function.RequestFunction"
    alerts   = "dev.freshet.function.AlertFunction"
    ticks    = "dev.freshet.function.TickFunction"
  }
  function_names = { for topic in keys(local.entry_points) : topic => "${var.name}-${topic}" }

  # Well under the five minutes of a launch's lease.
  function_timeout_seconds = 120
}

# The build takes a zip with exactly one jar as a function that is already compiled.
data "archive_file" "functions" {
  type             = "zip"
  source_file      = coalesce(var.functions.jar, "${local.checkout}/functions/target/freshet-functions-bundle.jar")
  output_path      = "${path.root}/.terraform/${var.project_id}-${var.name}-functions.zip"
  output_file_mode = "0644"
}

resource "google_storage_bucket_object" "functions" {
  bucket = google_storage_bucket.this["specs"].name
  name   = "functions/${data.archive_file.functions.output_sha256}.zip"
  source = data.archive_file.functions.output_path
}

# A build that starts before its account's new grants apply fails, and is not tried again.
resource "terraform_data" "build_grants_apply" {
  count = var.manage_iam ? 1 : 0

  triggers_replace = local.emails.builds

  provisioner "local-exec" {
    command = "sleep 90"
  }

  depends_on = [google_project_iam_member.this, google_artifact_registry_repository_iam_member.this]
}

resource "google_cloudfunctions2_function" "this" {
  for_each = local.entry_points

  project      = var.project_id
  location     = var.region
  name         = local.function_names[each.key]
  description  = "Freshet: handles the messages on ${local.topics[each.key]}."
  labels       = local.labels
  kms_key_name = var.kms_key

  build_config {
    runtime           = "java21"
    entry_point       = each.value
    service_account   = "${local.project}/serviceAccounts/${local.emails.builds}"
    docker_repository = google_artifact_registry_repository.this["functions"].id

    source {
      storage_source {
        bucket = google_storage_bucket_object.functions.bucket
        object = google_storage_bucket_object.functions.name
      }
    }
  }

  service_config {
    service_account_email            = local.emails.functions
    ingress_settings                 = "ALLOW_INTERNAL_ONLY"
    timeout_seconds                  = local.function_timeout_seconds
    available_memory                 = var.functions.memory
    available_cpu                    = "1"
    max_instance_count               = var.functions.max_instances
    max_instance_request_concurrency = 8

    # A function mostly waits, so the optimising compiler would only slow its start. So would growing
    # the heap and the class space step by step, and verifying a jar that the tests have verified.
    # A tick makes 64 calls at once, and the JDK would keep only 5 of their connections for the next.
    environment_variables = {
      FRESHET_DEPLOYMENT = jsonencode(local.deployment)
      JAVA_TOOL_OPTIONS  = "-XX:MaxRAMPercentage=50 -XX:+ExitOnOutOfMemoryError -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:CICompilerCount=1 -Xms128m -XX:NewSize=80m -XX:MetaspaceSize=64m -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -Dhttp.maxConnections=64"
    }
  }

  depends_on = [
    google_service_account.this,
    google_storage_bucket_object.template,
    terraform_data.build_grants_apply,
  ]
}
