# Hash keys and Kafka's credentials. The module creates no secret, so no value enters its state.

locals {
  secrets     = { for id, secret in var.secrets : id => "projects/${coalesce(secret.project, var.project_id)}/secrets/${id}" }
  secret_apis = length(var.secrets) > 0 ? ["secretmanager"] : []

  # The allow-list, as SecretUse in functions/api reads it. The console names a project by its number.
  secret_uses = flatten([
    for id, secret in var.secrets : [
      for pair in setproduct(
        secret.use == "hash" ? ["hash"] : flatten([for cluster in secret.kafka : formatlist("%s %s", secret.use, try(var.sinks.kafka[cluster].brokers, []))]),
        distinct([local.secrets[id], replace(local.secrets[id], "${local.project}/", "projects/${data.google_project.this.number}/")]),
      ) : join(" ", pair)
    ]
  ])

  secret_rules = [
    for who, reach in local.workers : {
      who = who, role = "secretmanager.secretAccessor", why = "Read a hash key, or Kafka's credentials"
      on  = { for id in reach.secrets : "secret/${id}" => local.secrets[id] }
    }
  ]
}
