variable "project_id" {
  description = "The project that holds Bigtable, the jobs and Freshet."
  type        = string

  validation {
    condition     = can(regex("^[a-z][-a-z0-9]{4,28}[a-z0-9]$", var.project_id))
    error_message = "Give the project's id, such as my-project, and not its name or number."
  }
}

variable "region" {
  description = "The region of the functions, the jobs and the buckets. Choose that of the Bigtable cluster."
  type        = string

  validation {
    condition     = can(regex("^[a-z]+-[a-z]+[0-9]+$", var.region))
    error_message = "Give a region such as us-central1, and not a zone."
  }
}

variable "name" {
  description = "The prefix of every resource's name. Two deployments with different names can share a project."
  type        = string
  default     = "freshet"
  nullable    = false

  validation {
    condition     = can(regex("^[a-z][-a-z0-9]{1,18}[a-z0-9]$", var.name)) && !startswith(var.name, "goog")
    error_message = "Use 3 to 20 lower-case letters, digits and hyphens, starting with a letter and not with goog."
  }
}

variable "labels" {
  description = "Labels for every resource that takes them, and for the jobs."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition = length(var.labels) <= 24 && alltrue([
      for key, value in var.labels :
      can(regex("^[a-z][-_a-z0-9]{0,62}$", key)) && can(regex("^[-_a-z0-9]{0,63}$", value)) && !can(regex("^(freshet|goog)-", key))
    ])
    error_message = "Give at most 24 labels, of up to 63 lower-case letters, digits, _ and -. A key starts with a letter, and not with freshet- or goog-."
  }
}

variable "enable_apis" {
  description = "Whether to enable the APIs that Freshet uses. They stay enabled after a destroy."
  type        = bool
  default     = true
  nullable    = false
}

variable "deletion_protection" {
  description = "Whether the instance, the tables, the images and the buckets' contents are protected from deletion."
  type        = bool
  default     = true
  nullable    = false
}

variable "kms_key" {
  description = "A Cloud KMS key in the region, for all that the module creates and for the jobs. The output key_users lists who must be able to use it."
  type        = string
  default     = null

  validation {
    condition     = var.kms_key == null || can(regex("^projects/[^/]+/locations/${var.region}/keyRings/[^/]+/cryptoKeys/[^/]+$", var.kms_key))
    error_message = "Give a key in the deployment's region, as projects/P/locations/REGION/keyRings/R/cryptoKeys/K."
  }
}

variable "bucket_name" {
  description = "The name of the bucket for specs and code; the jobs' bucket adds -work. Default: PROJECT-NAME."
  type        = string
  default     = null

  validation {
    condition     = var.bucket_name == null || can(regex("^[a-z0-9][-_a-z0-9]{1,56}[a-z0-9]$", var.bucket_name))
    error_message = "Use 3 to 58 lower-case letters, digits, _ and -, without gs://."
  }
}

# Bigtable

variable "instance" {
  description = <<-EOT
    The instance of the source tables. Give `clusters` (by id) to create it, and leave them out to use one that exists.
    `cluster` is where the app profiles route to; only a new instance with one cluster may leave it out.
  EOT
  type = object({
    name    = string
    cluster = optional(string)
    clusters = optional(map(object({
      zone         = string
      min_nodes    = optional(number, 1)
      max_nodes    = optional(number, 3)
      storage_type = optional(string, "SSD")
      kms_key      = optional(string)
    })), {})
  })

  validation {
    condition     = can(regex("^[a-z][-a-z0-9]{0,31}[a-z0-9]$", var.instance.name))
    error_message = "Give the instance's id, of up to 33 lower-case letters, digits and hyphens, and not its full path."
  }
  validation {
    condition     = length(var.instance.clusters) == 0 || length(var.instance.name) >= 6
    error_message = "A new instance needs a name of at least 6 characters."
  }
  validation {
    condition     = var.instance.cluster != null || length(var.instance.clusters) == 1
    error_message = "Set instance.cluster: a change stream is read from one cluster. `gcloud bigtable clusters list` shows those of an existing instance."
  }
  validation {
    condition     = var.instance.cluster == null || length(var.instance.clusters) == 0 || can(var.instance.clusters[var.instance.cluster])
    error_message = "Set instance.cluster to one of the keys of instance.clusters."
  }
  validation {
    condition = alltrue([
      for id, cluster in var.instance.clusters :
      can(regex("^[a-z][-a-z0-9]{4,28}[a-z0-9]$", id)) && can(regex("^[a-z]+-[a-z]+[0-9]+-[a-z]$", cluster.zone)) && contains(["SSD", "HDD"], cluster.storage_type)
    ])
    error_message = "Give each cluster an id of 6 to 30 characters, a zone such as us-central1-b, and a storage_type of SSD or HDD."
  }
  validation {
    condition = alltrue([
      for cluster in var.instance.clusters :
      cluster.min_nodes >= 1 && cluster.min_nodes <= cluster.max_nodes && cluster.max_nodes <= 10 * cluster.min_nodes
    ])
    error_message = "Give each cluster a min_nodes of at least 1, and a max_nodes from that to ten times that."
  }
}

variable "tables" {
  description = <<-EOT
    The source tables, by id. Give `families` to create one, and leave them out to use one that exists, which is left alone.
    `retention` is that of a created table's change stream: 1 to 7 days, as 7d, 168h or 1d12h. "0" turns the stream off.
  EOT
  type = map(object({
    families  = optional(set(string), [])
    retention = optional(string)
  }))

  validation {
    condition     = length(var.tables) > 0 && alltrue([for id in keys(var.tables) : can(regex("^\\w[-.\\w]{0,49}$", id))])
    error_message = "Give at least one table, by an id of up to 50 letters, digits, _, - and dots."
  }
  validation {
    condition     = alltrue(flatten([for table in var.tables : [for family in table.families : can(regex("^[-.\\w]{1,64}$", family))]]))
    error_message = "A family's name has up to 64 letters, digits, _, - and dots."
  }
  validation {
    condition     = alltrue([for table in var.tables : table.retention == null || length(table.families) > 0])
    error_message = "A table without families is left alone, so its retention cannot be set here. Remove retention, or give families to create the table."
  }
}

variable "state_instance" {
  description = "Another existing instance, and its cluster, for Freshet's state and the connector's metadata. Default: the source instance."
  type        = object({ name = string, cluster = string })
  default     = null

  validation {
    condition     = try(var.state_instance.name, "") != var.instance.name
    error_message = "Leave state_instance out to keep the state on the source instance."
  }
}

variable "metadata_table" {
  description = "The connector's metadata table. Default: a new one, NAME-metadata. To adopt running jobs, name theirs and set create = false."
  type        = object({ name = optional(string), create = optional(bool, true) })
  default     = {}
  nullable    = false

  validation {
    condition     = var.metadata_table.name == null ? var.metadata_table.create : can(regex("^\\w[-.\\w]{0,49}$", var.metadata_table.name))
    error_message = "Give the table's id in metadata_table.name, such as __change_stream_md_table."
  }
}

# Pipelines

variable "sinks" {
  description = <<-EOT
    Where pipelines may write. `topics` is by topic id. A topic is created, with a pull subscription of the same name
    that keeps its messages, unless `create` or `subscription` is false. `has_schema` lets workers read its project's
    schemas. `datasets` is by dataset id and `buckets` by name; each is created unless `create` is false.
    `kafka` has existing clusters, by names of your choice: the `brokers` and `topics` that a spec may name, where a topic
    may end in *. Workers may connect to Google's Managed Kafka in its `project`.
  EOT
  type = object({
    topics = optional(map(object({
      project      = optional(string)
      create       = optional(bool, true)
      subscription = optional(bool, true)
      has_schema   = optional(bool, false)
    })), {})
    datasets = optional(map(object({
      project = optional(string)
      create  = optional(bool, true)
    })), {})
    buckets = optional(map(object({ create = optional(bool, true) })), {})
    kafka = optional(map(object({
      brokers = set(string)
      topics  = set(string)
      project = optional(string)
    })), {})
  })
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for id in keys(var.sinks.topics) : can(regex("^[A-Za-z][-.~+%\\w]{2,254}$", id)) && !startswith(id, "goog")])
    error_message = "Name each topic by its id, such as orders-changes, and give another project in `project`."
  }
  validation {
    condition     = length(setintersection(keys(var.sinks.topics), values(local.topics))) == 0
    error_message = "A sink cannot be one of Freshet's own topics. Choose another name."
  }
  validation {
    condition = alltrue(concat(
      [for id in keys(var.sinks.datasets) : can(regex("^\\w+$", id))],
      [for name in keys(var.sinks.buckets) : can(regex("^[a-z0-9][-._a-z0-9]{2,221}$", name)) && !contains(values(local.buckets), name)],
    ))
    error_message = "Name each dataset by its id, and each bucket without gs://. A sink cannot be one of Freshet's own buckets."
  }
  validation {
    condition = alltrue([
      for cluster in var.sinks.kafka : length(cluster.brokers) > 0 && length(cluster.topics) > 0 && alltrue(concat(
        [for broker in cluster.brokers : can(regex("^[a-zA-Z0-9][-.a-zA-Z0-9]{0,252}:\\d{1,5}$", broker))],
        [for topic in cluster.topics : can(regex("^([-.\\w]{1,249}|[-.\\w]{0,248}\\*)$", topic))],
      ))
    ])
    error_message = "Give each Kafka cluster its brokers, one host:port to an item, and its topics, each a name or a prefix that ends in *."
  }
}

variable "secrets" {
  description = <<-EOT
    The existing secrets in Secret Manager that workers may read, by id. A spec may name each only for its `use`: "hash" for
    a hash key, or "password", "certificate" or "trust" for the clusters in `kafka`, which are keys of `sinks.kafka`.
  EOT
  type = map(object({
    use     = string
    kafka   = optional(set(string), [])
    project = optional(string)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for id in keys(var.secrets) : can(regex("^[-\\w]{1,255}$", id))])
    error_message = "Name each secret by its id, without a version, and give another project in `project`."
  }
  validation {
    condition = alltrue([
      for secret in var.secrets : contains(length(secret.kafka) == 0 ? ["hash"] : ["password", "certificate", "trust"], secret.use)
    ])
    error_message = "Give each secret the use hash, or else the use password, certificate or trust and its clusters in `kafka`."
  }
  validation {
    condition     = alltrue([for secret in var.secrets : length(setsubtract(secret.kafka, keys(var.sinks.kafka))) == 0])
    error_message = "A secret names a cluster that is not in `sinks.kafka`. Add it there."
  }
}

variable "descriptor_sets" {
  description = <<-EOT
    Local files from `protoc --include_imports --descriptor_set_out`, by names of your choice, which the module uploads.
    In `pipelines`, a column's descriptorSet may be one of these names.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for name, path in var.descriptor_sets : can(regex("^[-\\w]{1,64}$", name)) && try(fileexists(path), false)])
    error_message = "Give each descriptor set a name of up to 64 letters, digits, _ and -, and the path of a file that exists."
  }
}

variable "pipelines" {
  description = <<-EOT
    Specs by pipeline name, which each apply hands to the operator. `name` and `source.instance` may be left out.
    Removing an entry leaves its pipeline running: end it with `freshet delete`.
  EOT
  type        = any
  default     = {}
  nullable    = false

  validation {
    condition     = try(alltrue([for name in keys(var.pipelines) : can(regex("^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$", name))]), false)
    error_message = "Give a map of specs, by names of up to 40 lower-case letters, digits and hyphens that start with a letter."
  }
  validation {
    condition     = try(alltrue([for name, spec in var.pipelines : try(spec.name, name) == name]), false)
    error_message = "A spec's name must equal its key. Leave the name out."
  }
  validation {
    condition     = try(alltrue([for spec in var.pipelines : can(spec.source.table) && (can(spec.sink.type) || can(spec.template))]), false)
    error_message = "Give each spec a source.table, and either a sink with its type or a template."
  }
  validation {
    condition     = try(alltrue([for spec in var.pipelines : contains(keys(local.sink_types), lower(spec.sink.type)) if can(spec.sink.type)]), true)
    error_message = "A spec's sink.type must be one of ${join(", ", keys(local.sink_types))}."
  }
  validation {
    condition = try(alltrue([
      for spec in var.pipelines : length(var.allowed.tables) > 0 || contains(keys(var.tables), basename(spec.source.table))
    ]), true)
    error_message = "A spec reads a table that is not in `tables`. Add it there."
  }
  validation {
    condition = try(alltrue([
      for spec in var.pipelines : length(var.allowed.sinks) > 0 || contains(keys(var.sinks.topics), basename(spec.sink.topic))
      if can(spec.sink.topic) && try(lower(spec.sink.type), "") == "pubsub"
    ]), true)
    error_message = "A spec writes to a topic that is not in `sinks.topics`. Add it there."
  }
  validation {
    condition = try(alltrue(flatten([
      for spec in var.pipelines : [
        for broker in spec.sink.brokers : anytrue([
          for entry in concat(local.kafka_sink.allowed, var.allowed.sinks) :
          endswith(entry, "*") ? startswith("kafka://${broker}/${spec.sink.topic}", trimsuffix(entry, "*")) : entry == "kafka://${broker}/${spec.sink.topic}"
        ])
      ] if can(spec.sink.brokers)
    ])), true)
    error_message = "A spec writes to a broker or a topic that is not in `sinks.kafka`. Add it there."
  }
  validation {
    condition = try(alltrue(flatten([
      for spec in var.pipelines : [
        for use, version in {
          hash  = try(spec.source.hash.keySecret, "")
          trust = try(spec.sink.trustSecret, "")

          (try(lower(spec.sink.auth), "") == "certificate" ? "certificate" : "password") = try(spec.sink.credentialSecret, "")
          } : [
          for purpose in use == "hash" ? [use] : formatlist("%s %s", use, flatten([spec.sink.brokers])) :
          contains(local.secret_uses, "${purpose} ${replace(version, "//versions/[^/]+$/", "")}")
        ] if length(compact([version])) > 0
      ]
    ])), true)
    error_message = "A spec names a secret that `secrets` does not list for that use and those brokers. Give it as projects/P/secrets/ID/versions/N, and check its `use`, `kafka` and `project`."
  }
  validation {
    # By id alone, since a spec may give the project by its number. An account from `allowed` has grants of its own.
    condition = try(alltrue(flatten([
      for name, spec in var.pipelines : [
        for version in compact([try(spec.source.hash.keySecret, ""), try(spec.sink.credentialSecret, ""), try(spec.sink.trustSecret, "")]) :
        contains(try(var.pipeline_accounts[name].secrets, keys(var.secrets)), try(regex("^projects/[^/]+/secrets/([^/]+)/versions/[^/]+$", version)[0], ""))
      ] if !can(spec.job.serviceAccount)
    ])), true)
    error_message = "A spec names a secret that its workers may not read. Give it as projects/P/secrets/ID/versions/N, and add ID to `secrets` and to the pipeline's entry in `pipeline_accounts`, if it has one."
  }
  validation {
    condition = try(alltrue(flatten([
      for spec in var.pipelines : [
        for column in try(spec.columns, {}) :
        startswith(column.descriptorSet, "gs://") || contains(keys(var.descriptor_sets), column.descriptorSet) if can(column.descriptorSet)
      ]
    ])), true)
    error_message = "A column's descriptorSet must be a key of `descriptor_sets`, or a gs:// path."
  }
}

variable "spec_defaults" {
  description = "A partial spec that lies under every pipeline's, such as { freshness = { target = \"15m\" } }."
  type        = any
  default     = {}
  nullable    = false

  validation {
    condition = try(length(setsubtract(keys(var.spec_defaults), [
      "freshness", "workers", "scaling", "upgrade", "recovery", "backfill", "timeouts", "job",
    ])) == 0, false)
    error_message = "Give an object with any of freshness, workers, scaling, upgrade, recovery, backfill, timeouts and job."
  }
}

variable "max_workers" {
  description = "The most workers that a spec or a pin may ask for, for one job."
  type        = number
  default     = 100
  nullable    = false

  validation {
    condition     = var.max_workers >= 1 && var.max_workers <= 1000 && floor(var.max_workers) == var.max_workers
    error_message = "Give a whole number from 1 to 1000."
  }
}

variable "allowed" {
  description = <<-EOT
    What requests may name besides Freshet's templates, `tables` and `sinks`: full names, or prefixes that end in *.
    The functions may act as each of `service_accounts`; any other access to these is yours to grant.
    `experiments` are Dataflow experiments and service options beyond the built-in list, such as "use_network_tags=dataflow".
  EOT
  type = object({
    templates        = optional(list(string), [])
    tables           = optional(list(string), [])
    sinks            = optional(list(string), [])
    service_accounts = optional(list(string), [])
    experiments      = optional(list(string), [])
  })
  default  = {}
  nullable = false

  validation {
    condition = alltrue(concat(
      [for entry in var.allowed.templates : can(regex("^gs://[^/*]+/[^*]*\\*?$", entry))],
      [for entry in var.allowed.tables : can(regex("^projects/[^/*]+/instances/[^*]*\\*?$", entry))],
      [for entry in var.allowed.sinks : can(regex("^(projects/|gs://|kafka://)[^/*]+/[^*]*\\*?$", entry))],
    ))
    error_message = "Give full names, such as gs://BUCKET/PATH, projects/P/instances/I/tables/T, projects/P/topics/T or kafka://HOST:PORT/TOPIC, with * only at the end and after the bucket, project or broker."
  }
  validation {
    condition     = alltrue([for email in var.allowed.service_accounts : can(regex(local.email_pattern, email))])
    error_message = "Give each service account's email address in full."
  }
}

variable "network" {
  description = <<-EOT
    Where workers run. By default the module makes a network of their own, with the range `cidr`. Or give the URL of a `subnetwork`
    with Private Google Access, which may belong to a Shared VPC.
  EOT
  type = object({
    subnetwork = optional(string)
    cidr       = optional(string, "10.128.0.0/20")
    public_ips = optional(bool, false)
  })
  default  = {}
  nullable = false

  validation {
    condition     = var.network.subnetwork == null || can(regex("^(https://www.googleapis.com/compute/v1/)?projects/[^/]+/regions/${var.region}/subnetworks/[^/]+$", var.network.subnetwork))
    error_message = "Give a subnetwork in the deployment's region, as projects/HOST/regions/REGION/subnetworks/NAME or as its URL."
  }
  validation {
    condition     = can(cidrnetmask(var.network.cidr))
    error_message = "Give network.cidr as an IPv4 range, such as 10.128.0.0/20."
  }
}

# Code

variable "image" {
  description = "The pipeline's image, built elsewhere, by digest. By default the apply builds and pushes it with Maven and Jib."
  type        = string
  default     = null

  validation {
    condition     = var.image == null || can(regex("^\\S+@sha256:[0-9a-f]{64}$", var.image))
    error_message = "Give the image as NAME@sha256:DIGEST. A tag can move, and a rollback would then run the wrong code."
  }
}

variable "functions" {
  description = "The functions' jar (by default the one built in this checkout), and each function's memory and instance limit."
  type = object({
    jar           = optional(string)
    memory        = optional(string, "1Gi")
    max_instances = optional(number, 3)
  })
  default  = {}
  nullable = false

  validation {
    condition     = var.functions.jar == null || can(regex("\\.jar$", var.functions.jar))
    error_message = "Give the path of freshet-functions-bundle.jar."
  }
  validation {
    condition     = contains(["512Mi", "1Gi", "2Gi", "4Gi"], var.functions.memory)
    error_message = "Give functions.memory as 512Mi, 1Gi, 2Gi or 4Gi."
  }
  validation {
    condition     = var.functions.max_instances >= 1 && floor(var.functions.max_instances) == var.functions.max_instances
    error_message = "Give functions.max_instances as a whole number of at least 1."
  }
}

# Alerts

variable "notification_channels" {
  description = "The channels for the alerts that need a person. With none, their incidents show only in the console."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for channel in var.notification_channels : can(regex("^projects/[^/]+/notificationChannels/[^/]+$", channel))])
    error_message = "Give each channel as projects/P/notificationChannels/ID; `gcloud beta monitoring channels list` shows them."
  }
}

variable "alerts" {
  description = <<-EOT
    The watermark ages at which the operator is woken and a person is told, and the URL at which your copy of this repository
    can be read, for the alerts' links to the runbook. A person is told of the jobs that are named after a pipeline,
    or of those that match `job_name_regex` if it is set.
  EOT
  type = object({
    wake_after_minutes  = optional(number, 6)
    stale_after_minutes = optional(number, 30)
    job_name_regex      = optional(string)
    docs_base_url       = optional(string)
  })
  default  = {}
  nullable = false

  validation {
    condition     = var.alerts.wake_after_minutes >= 1 && var.alerts.stale_after_minutes > var.alerts.wake_after_minutes
    error_message = "Give a wake_after_minutes of at least 1, and a larger stale_after_minutes."
  }
  validation {
    condition     = var.alerts.job_name_regex == null || can(regexall(var.alerts.job_name_regex, ""))
    error_message = "Give job_name_regex as an RE2 expression for the whole name, such as (orders|users).*"
  }
  validation {
    condition     = var.alerts.docs_base_url == null || can(regex("^https?://[^\\s()]+$", var.alerts.docs_base_url))
    error_message = "Give docs_base_url as the URL that docs/runbook.md lies under, such as https://git.example.com/freshet/blob/main."
  }
}

# Access

variable "requesters" {
  description = "Who may send requests and read status. A requester can run any allowed template as a worker account."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for member in var.requesters : can(regex(local.member_pattern, member))])
    error_message = "Give members such as user:EMAIL, group:EMAIL, serviceAccount:EMAIL or principalSet://..., and nothing public."
  }
}

variable "viewers" {
  description = "Who may only read status and history."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for member in var.viewers : can(regex(local.member_pattern, member))])
    error_message = "Give members such as user:EMAIL, group:EMAIL, serviceAccount:EMAIL or principalSet://..., and nothing public."
  }
}

variable "service_accounts" {
  description = "The email addresses of existing accounts, in place of those that the module would create."
  type = object({
    functions = optional(string)
    workers   = optional(string)
    delivery  = optional(string)
    builds    = optional(string)
  })
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for email in values(var.service_accounts) : email == null || can(regex(local.email_pattern, email))])
    error_message = "Give each account's email address, without serviceAccount:."
  }
}

variable "pipeline_accounts" {
  description = "By pipeline name, a worker account of its own that reaches only the given keys of `tables`, `sinks` and `secrets`. It is created unless `email` is given."
  type = map(object({
    email    = optional(string)
    tables   = set(string)
    topics   = optional(set(string), [])
    datasets = optional(set(string), [])
    buckets  = optional(set(string), [])
    kafka    = optional(set(string), [])
    secrets  = optional(set(string), [])
  }))
  default  = {}
  nullable = false

  validation {
    condition = alltrue([
      for name, account in var.pipeline_accounts :
      can(regex("^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$", name)) && (account.email == null || can(regex(local.email_pattern, account.email)))
    ])
    error_message = "Use pipeline names as keys, and give an email without serviceAccount:."
  }
  validation {
    condition = alltrue([
      for account in var.pipeline_accounts :
      alltrue([for kind, known in merge(var.sinks, { tables = var.tables, secrets = var.secrets }) : length(setsubtract(account[kind], keys(known))) == 0])
    ])
    error_message = "An account names a table, sink or secret that is not in `tables`, `sinks` or `secrets`. Add it there."
  }
}

variable "workers_are_bigtable_admins" {
  description = "Gives workers roles/bigtable.admin on the instances, the only role that Google documents for the connector. It lets a job delete any table."
  type        = bool
  default     = false
  nullable    = false
}

variable "manage_iam" {
  description = "Whether to make the grants. With false, the output `grants` lists them for whoever does."
  type        = bool
  default     = true
  nullable    = false
}
