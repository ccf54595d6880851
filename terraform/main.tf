# Names are worked out here and not read back from resources, so that the first plan already shows
# every grant and the functions' whole configuration. Resources state their order with depends_on.

data "google_project" "this" {
  project_id = var.project_id
}

locals {
  checkout = "${path.module}/.."
  project  = "projects/${var.project_id}"
  labels   = merge(var.labels, { freshet-deployment = var.name })

  email_pattern  = "^[-a-z0-9]+@[-.a-z0-9]+\\.gserviceaccount\\.com$"
  member_pattern = "^((user|group|serviceAccount|domain):|principal(Set)?://)\\S+$"

  apis = [
    "artifactregistry", "bigtable", "bigtableadmin", "cloudbuild", "cloudfunctions", "cloudresourcemanager",
    "cloudscheduler", "compute", "dataflow", "iam", "logging", "monitoring", "pubsub", "run", "storage", "workloadidentity",
  ]

  # The functions and the freshet command read this as FRESHET_DEPLOYMENT.
  deployment = {
    name           = var.name
    project        = var.project_id
    region         = var.region
    state          = { instance = local.state_instance, table = local.state_table, appProfile = local.profiles.metadata }
    topics         = { requests = local.topics.requests, events = local.topics.events }
    template       = local.template
    templateCopies = "gs://${local.buckets.specs}/${local.copies_prefix}"
    specFiles      = "gs://${local.buckets.specs}/${local.spec_prefix}"
    deadLetters    = local.dead_letters
    limits         = local.limits
    workers = {
      serviceAccount  = local.emails.workers
      serviceAccounts = { for name in keys(var.pipeline_accounts) : name => local.emails["workers/${name}"] }
      tempLocation    = "gs://${local.buckets.work}/temp"
      stagingLocation = "gs://${local.buckets.work}/staging"
      subnetwork      = "https://www.googleapis.com/compute/v1/${local.subnetwork}"
      publicIps       = var.network.public_ips
      kmsKey          = var.kms_key
      labels          = var.labels
    }
    defaults = merge(var.spec_defaults, {
      source = {
        appProfile = local.profiles.read
        metadata   = { instance = local.state_instance, table = local.metadata_table, appProfile = local.profiles.metadata }
      }
      backfill = merge({ appProfile = local.profiles.backfill }, try(var.spec_defaults.backfill, {}))
    })
  }

  limits = {
    maxWorkers      = var.max_workers
    templates       = concat(["gs://${local.buckets.specs}/templates/*"], var.allowed.templates)
    tables          = concat(values(local.source_tables), var.allowed.tables)
    sinks           = concat(local.sinks.allowed, var.allowed.sinks)
    serviceAccounts = var.allowed.service_accounts
    experiments     = var.allowed.experiments
    secrets         = local.secret_uses
  }
}

resource "google_project_service" "apis" {
  for_each = toset(var.enable_apis ? concat(local.apis, local.sinks.apis, local.secret_apis) : [])

  project            = var.project_id
  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
}
