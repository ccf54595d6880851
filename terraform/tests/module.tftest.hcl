mock_provider "google" {
  source = "./tests/mocks"
}
mock_provider "archive" {}

variables {
  project_id = "my-project"
  region     = "us-central1"
  functions  = { jar = "tests/mocks/empty.jar" }
  instance   = { name = "my-shop", clusters = { my-shop-1 = { zone = "us-central1-b" } } }
  tables = {
    default  = { families = ["cf"] }
    days     = { families = ["cf"], retention = "7d" }
    hours    = { families = ["cf"], retention = "168h" }
    stored   = { families = ["cf"], retention = "168h0m0s" }
    mixed    = { families = ["cf"], retention = "1d12h30m" }
    off      = { families = ["cf"], retention = "0" }
    existing = {}
  }
  sinks = { topics = { changes = {}, theirs = { project = "other-project", create = false } } }
}

run "defaults_are_safe" {
  command = plan

  assert {
    condition = { for id, table in google_bigtable_table.source : id => table.change_stream_retention } == {
      default = "168h0m0s", days = "168h0m0s", hours = "168h0m0s", stored = "168h0m0s", mixed = "36h30m0s", off = "0"
    }
    error_message = "Retention must be in the provider's own form, and an existing table left alone."
  }
  assert {
    condition = google_bigtable_instance.source[0].deletion_protection && alltrue([
      for table in concat(values(google_bigtable_table.source), google_bigtable_table.metadata, [google_bigtable_table.state]) :
      table.deletion_protection == "PROTECTED"
    ])
    error_message = "The instance and every table must be protected."
  }
  assert {
    condition     = alltrue([for bucket in google_storage_bucket.this : bucket.public_access_prevention == "enforced" && !bucket.force_destroy])
    error_message = "Buckets must be private and keep their contents."
  }
  assert {
    condition     = google_pubsub_subscription.dead_letters.expiration_policy[0].ttl == ""
    error_message = "The dead letters' subscription must never expire."
  }
  assert {
    condition     = !local.deployment.workers.publicIps && google_compute_subnetwork.workers[0].private_ip_google_access
    error_message = "Workers must have private addresses, and reach Google with them."
  }
  assert {
    condition     = length(distinct(values(output.service_accounts))) == 4 && !anytrue([for grant in output.grants : can(regex("^roles/(owner|editor|viewer)$|\\.admin$", grant.role))])
    error_message = "There must be four accounts, and none with a basic or admin role."
  }
  assert {
    condition     = sum([for grants in local.grants_on : length(grants)]) == length(output.grants)
    error_message = "Every listed grant must be made."
  }
  assert {
    condition     = !anytrue([for name in concat(keys(google_project_service.apis), output.grants[*].role) : can(regex("bigquery|kafka|secret", name))])
    error_message = "What no sink or secret needs must be neither enabled nor granted."
  }
  assert {
    condition     = length(jsondecode(output.deployment).limits.secrets) == 0
    error_message = "The list of secrets must be given even when it is empty, since no list allows any."
  }
  assert {
    condition     = keys(google_pubsub_topic.sink) == ["changes"] && google_pubsub_topic_iam_member.this["workers pubsub.publisher sink/theirs"].project == "other-project"
    error_message = "An existing topic must be granted on in its own project, and not created."
  }
}

run "a_strict_organisation" {
  command = plan

  variables {
    name             = "team-b"
    instance         = { name = "shop", cluster = "shop-a" }
    state_instance   = { name = "control", cluster = "control-a" }
    metadata_table   = { name = "__change_stream_md_table", create = false }
    manage_iam       = false
    enable_apis      = false
    kms_key          = "projects/keys/locations/us-central1/keyRings/ring/cryptoKeys/key"
    image            = "us-central1-docker.pkg.dev/ci/images/freshet@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
    network          = { subnetwork = "https://www.googleapis.com/compute/v1/projects/host/regions/us-central1/subnetworks/data" }
    service_accounts = { for use in ["functions", "workers", "delivery", "builds"] : use => "${use}@my-project.iam.gserviceaccount.com" }
  }

  assert {
    condition = 0 == sum([
      length(google_service_account.this), length(google_project_service.apis), length(google_bigtable_instance.source),
      length(google_bigtable_table.metadata), length(google_compute_network.workers), length(terraform_data.image),
      length(google_project_iam_custom_role.this), length(google_workload_identity_service_agent.this),
      sum([for grants in local.grants_on : length(grants)]),
    ])
    error_message = "What the organisation brings must not be made again."
  }
  assert {
    condition     = length([for grant in output.grants : grant if grant.resource == "projects/host/regions/us-central1/subnetworks/data"]) == 2
    error_message = "The grants must be listed, the workers' and Dataflow's on the subnetwork among them."
  }
  assert {
    condition = toset([for profile in google_bigtable_app_profile.this : "${profile.single_cluster_routing[0].cluster_id} ${profile.app_profile_id}"]) == toset([
      "shop-a team-b-read", "shop-a team-b-backfill", "control-a team-b-metadata", "control-a team-b-read",
    ])
    error_message = "Each profile must be on the instance that it is used on."
  }
  assert {
    condition = toset([var.kms_key]) == toset(concat(
      [for topic in merge(google_pubsub_topic.own, google_pubsub_topic.sink) : topic.kms_key_name],
      [for bucket in google_storage_bucket.this : bucket.encryption[0].default_kms_key_name],
      [for repository in google_artifact_registry_repository.this : repository.kms_key_name],
      [local.function_settings.kms_key],
      [jsondecode(output.deployment).workers.kmsKey],
    ))
    error_message = "The key must cover everything."
  }
  assert {
    condition     = jsondecode(google_storage_bucket_object.template.content).image == var.image
    error_message = "The template must name the given image."
  }
}

run "access_is_as_narrow_as_asked" {
  command = plan

  variables {
    viewers           = ["group:all@example.com"]
    pipeline_accounts = { a-pipeline-with-a-very-long-name = { tables = ["days"] } }
    pipelines = {
      a-pipeline-with-a-very-long-name = { source = { table = "days" }, sink = { type = "log" } }
      other                            = { source = { table = "hours" }, sink = { type = "pubsub", topic = "changes" }, workers = { max = 3 } }
    }
  }

  assert {
    condition     = toset([for grant in output.grants : grant.role if grant.member == "group:all@example.com"]) == toset(["roles/bigtable.reader", "projects/my-project/roles/freshet.counterReader"])
    error_message = "A viewer may only read."
  }
  assert {
    condition = toset(["days", "freshet-metadata"]) == toset([
      for grant in google_bigtable_table_iam_member.this : grant.table if endswith(grant.member, output.service_accounts["workers/a-pipeline-with-a-very-long-name"])
    ])
    error_message = "A pipeline's account must reach only its own table and the metadata."
  }
}

run "the_documented_role_is_a_switch" {
  command = plan

  variables {
    workers_are_bigtable_admins = true
  }

  assert {
    condition     = [for grant in google_bigtable_instance_iam_member.this : grant.member if grant.role == "roles/bigtable.admin"] == ["serviceAccount:${output.service_accounts.workers}"]
    error_message = "Workers, and only they, must get the admin role."
  }
}

run "datasets_and_buckets_as_sinks" {
  command = plan

  variables {
    sinks = {
      datasets = { shop = {}, theirs = { project = "other-project", create = false } }
      buckets  = { our-files = {}, their-files = { create = false } }
    }
  }

  assert {
    condition     = keys(google_bigquery_dataset.sink) == ["shop"] && keys(google_storage_bucket.sink) == ["our-files"]
    error_message = "Only the module's own sinks are created."
  }
  assert {
    condition     = contains(local.limits.sinks, "projects/other-project/datasets/theirs") && contains(local.limits.sinks, "gs://our-files/*")
    error_message = "Each sink is on the allow-list."
  }
  assert {
    condition = (
      google_bigquery_dataset_iam_member.this["workers bigquery.dataEditor sink/theirs"].project == "other-project"
      && google_storage_bucket_iam_member.this["workers storage.objectCreator sink/their-files"].bucket == "their-files"
    )
    error_message = "Workers can write to sinks outside the project."
  }
}

run "stale_stream_watches_the_jobs_that_are_given" {
  command = plan

  variables {
    alerts = { job_name_regex = "legacy-\\d+" }
  }

  assert {
    condition     = strcontains(local.stale_jobs, "job_name=~\"legacy-\\\\d+\"}") && !strcontains(local.stale_jobs, "pass_failed")
    error_message = "The given expression must be the only limit on the jobs."
  }
}
