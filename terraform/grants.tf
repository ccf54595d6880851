# Every grant, with its reason. iam.tf makes them, and the output `grants` lists them.
# `who` is a key of local.members, and `on` gives the resources by a key that the first plan knows.

locals {
  # For where the smallest predefined role gives too much.
  custom_roles = {
    # From dataflow.admin, without its rights to start builds, make keys and snapshots, and reach every bucket.
    jobOperator = [
      "compute.machineTypes.get", "compute.projects.get", "compute.regions.list", "compute.zones.list",
      "dataflow.jobs.cancel", "dataflow.jobs.create", "dataflow.jobs.get", "dataflow.jobs.list", "dataflow.jobs.updateContents",
      "dataflow.messages.list", "dataflow.metrics.get", "resourcemanager.projects.get",
    ]
    # This is checked on the instance, where bigtable.reader would open every table.
    bigtablePinger = ["bigtable.instances.ping"]
    # dataflow.viewer would also show every job's options and log messages.
    counterReader = ["dataflow.metrics.get"]
    # Names only: storage.objectViewer would also read the cell values in dead letters.
    objectLister = ["storage.objects.list"]
    # Overwriting takes both. storage.objectUser would add folders, restores and uploads in parts.
    objectReplacer = ["storage.objects.create", "storage.objects.delete"]
  }
  role_names = { for use in keys(local.custom_roles) : use => "${local.project}/roles/${replace(var.name, "-", "_")}.${use}" }

  on = {
    project   = { project = local.project }
    instances = { for path in local.instances : basename(path) => path }
    state     = { state = local.own_tables.state }
    metadata  = { metadata = local.own_tables.metadata }
    sources   = { for id, path in local.source_tables : "source/${id}" => path }
    topic     = { for use, id in local.topics : use => { (use) = "${local.project}/topics/${id}" } }
    bucket    = { for use, name in local.buckets : use => { (use) = "projects/_/buckets/${name}" } }
    repository = {
      for use, id in local.repositories : use => { (use) = "${local.project}/locations/${var.region}/repositories/${id}" }
    }
    services = { for topic, name in local.function_names : topic => "${local.project}/locations/${var.region}/services/${name}" }
    dead_lettering = {
      for topic, push in local.push_subscriptions : topic => "${local.project}/subscriptions/${push.name}" if push.dead_letters
    }
    worker_accounts = {
      for key, email in merge({ for who in keys(local.workers) : who => local.emails[who] }, { for email in var.allowed.service_accounts : email => email }) :
      key => "projects/${try(regex("@(.+)\\.iam\\.", email)[0], var.project_id)}/serviceAccounts/${email}"
    }
    given_subnetwork = local.own_network ? {} : { subnetwork = local.subnetwork }
  }

  staged_files = join(" || ", [
    for folder in ["staging", "temp"] : "resource.name.startsWith(\"projects/_/buckets/${local.buckets.work}/objects/${folder}/\")"
  ])

  # A report is NAME/verified/OPERATION.json. The dead letters beside it hold cell values, and end in .jsonl.
  verify_reports = "resource.name.startsWith(\"projects/_/buckets/${local.buckets.work}/objects/${local.dead_letters_prefix}\") && resource.name.endsWith(\".json\")"

  check_rules = [for rule in local.sinks.check : merge(rule, { why = "Check that a sink exists, and a table's columns" })]

  function_rules = [
    for rule in concat(local.check_rules, [
      { role = "jobOperator", on = local.on.project, why = "Launch, watch, resize and stop jobs" },
      { role = "iam.serviceAccountUser", on = local.on.worker_accounts, why = "Launch jobs as a worker account" },
      { role = "monitoring.viewer", on = local.on.project, why = "Read the jobs' metrics" },
      { role = "monitoring.metricWriter", on = local.on.project, why = "Write the gauges" },
      { role = "bigtable.viewer", on = local.on.instances, why = "Check app profiles" },
      { role = "bigtable.reader", on = local.on.sources, why = "Ask whether a position in the stream is still readable, and sample the names of columns" },
      { role = "bigtable.user", on = local.on.state, why = "Keep records and history" },
      { role = "bigtable.user", on = local.on.metadata, why = "Read checkpoints, and delete the rows of retired names" },
      { role = "pubsub.publisher", on = local.on.topic.events, why = "Publish events" },
      { role = "storage.objectViewer", on = local.on.bucket.specs, why = "Read template specs, and find and read spec files" },
      {
        role      = "storage.objectCreator", on = local.on.bucket.specs, why = "Write the copies of template specs that jobs are launched from"
        condition = "resource.name.startsWith(\"projects/_/buckets/${local.buckets.specs}/objects/${local.copies_prefix}\")"
      },
      {
        role      = "objectReplacer", on = local.on.bucket.specs, why = "Keep the copies that show a lost or restored record"
        condition = "resource.name.startsWith(\"projects/_/buckets/${local.buckets.specs}/objects/record-copies/\")"
      },
      { role = "storage.bucketViewer", on = local.on.bucket.work, why = "A launch looks up its staging bucket" },
      { role = "storage.objectCreator", on = local.on.bucket.work, why = "A launch may stage files as its caller", condition = local.staged_files },
      { role = "storage.objectViewer", on = local.on.bucket.work, why = "A launch may stage files as its caller", condition = local.staged_files },
      { role = "objectLister", on = local.on.bucket.work, why = "Count dead letters" },
      { role = "storage.objectViewer", on = { reports = local.on.bucket.work.work }, why = "Read the reports of verify", condition = local.verify_reports },
    ]) : merge(rule, { who = "functions" })
  ]

  worker_rules = flatten([
    for who, reach in local.workers : [
      for rule in [
        { role = "dataflow.worker", on = local.on.project, why = "Run a job" },
        { role = "artifactregistry.reader", on = local.on.repository.pipeline, why = "Pull the template's image" },
        { role = "storage.objectAdmin", on = local.on.bucket.work, why = "Stage code and temporary files" },
        { role = "compute.networkUser", on = local.on.given_subnetwork, why = "Run in the given subnetwork" },
        {
          role = var.workers_are_bigtable_admins ? "bigtable.admin" : "bigtable.viewer"
          on   = { for id, path in local.on.instances : id => path if var.workers_are_bigtable_admins || id == local.state_instance }
          why  = var.workers_are_bigtable_admins ? "The role that Google documents for the connector" : "The connector checks its app profile"
        },
        { role = "bigtable.reader", on = { for id in reach.tables : "source/${id}" => local.source_tables[id] }, why = "Read the change stream, and read rows" },
        { role = "bigtable.user", on = local.on.metadata, why = "Keep checkpoints" },
        { role = "bigtablePinger", on = local.on.instances, why = "Bigtable's client probes its connections" },
      ] : merge(rule, { who = who })
    ]
  ])

  platform_rules = [
    { who = "delivery", role = "run.invoker", on = local.on.services, why = "Push messages to the functions" },
    { who = "builds", role = "logging.logWriter", on = local.on.project, why = "Write the build's log" },
    { who = "builds", role = "artifactregistry.writer", on = local.on.repository.functions, why = "Store the functions' images" },
    {
      who = "builds", role = "storage.objectViewer", on = local.on.project, why = "Read the copy that Cloud Functions makes of the zip"
      condition = join(" || ", [
        for prefix in ["gcf-v2-sources-", "gcf-v2-uploads-", "run-sources-"] : "resource.name.startsWith(\"projects/_/buckets/${prefix}\")"
      ])
    },
    { who = "pubsub-agent", role = "pubsub.publisher", on = local.on.topic.dead-letters, why = "Forward dead letters" },
    { who = "pubsub-agent", role = "pubsub.subscriber", on = local.on.dead_lettering, why = "Acknowledge what it has forwarded" },
    { who = "monitoring-agent", role = "pubsub.publisher", on = local.on.topic.alerts, why = "Publish alerts" },
    { who = "storage-agent", role = "pubsub.publisher", on = local.on.topic.requests, why = "Tell of new spec files" },
    { who = "dataflow-agent", role = "compute.networkUser", on = local.on.given_subnetwork, why = "Start workers in the given subnetwork" },
  ]

  # Google gives an agent its own role only when it creates the agent unasked. The condition always
  # holds: it keeps this grant apart from Google's, which a destroy would otherwise remove.
  agent_rules = [
    for service in local.requested_agents : {
      who       = "${service}-agent", role = "${service}.serviceAgent", on = local.on.project, why = "The agent's own role, for ${var.name}"
      condition = "request.time > timestamp(\"2000-01-01T00:00:00Z\")"
    }
  ]

  people_rules = concat(
    [for who in var.requesters : { who = who, role = "pubsub.publisher", on = local.on.topic.requests, why = "Send requests" }],
    [
      for who in setunion(var.requesters, var.viewers) :
      { who = who, role = "bigtable.reader", on = merge(local.on.state, local.on.metadata), why = "Read status, history and checkpoints" }
    ],
    [
      for who in setunion(var.requesters, var.viewers) :
      { who = who, role = "counterReader", on = local.on.project, why = "See how many cells did not decode" }
    ],
    flatten([
      for who in var.requesters : [
        for rule in concat(local.check_rules, [
          { role = "bigtable.viewer", on = local.on.instances, why = "Check tables and app profiles" },
          { role = "storage.objectViewer", on = local.on.bucket.specs, why = "Check template specs" },
        ]) : merge(rule, { who = who })
      ]
    ]),
  )

  grants = merge([
    for rule in concat(local.function_rules, local.worker_rules, local.sinks.write, local.secret_rules, local.platform_rules, local.agent_rules, local.people_rules) : {
      for key, resource in rule.on : "${rule.who} ${rule.role} ${key}" => {
        member    = local.members[rule.who]
        role      = lookup(local.role_names, rule.role, "roles/${rule.role}")
        resource  = resource
        condition = try(rule.condition, null)
        reason    = rule.why
      }
    }
  ]...)
}
