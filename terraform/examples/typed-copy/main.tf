# One table, copied twice with its email addresses hashed: into a typed BigQuery table that is
# verified daily, and as whole rows into Google's Managed Kafka.

provider "google" {
  project = var.project_id
}

locals {
  orders = {
    table = "orders"
    hash  = { columns = ["cf:email"], keySecret = "projects/${var.project_id}/secrets/${var.hash_key}/versions/1" }
  }
}

module "freshet" {
  source = "../.."

  project_id          = var.project_id
  region              = var.region
  deletion_protection = !var.tear_down

  instance = {
    name     = "freshet-shop"
    clusters = { freshet-shop-1 = { zone = "${var.region}-b" } }
  }
  tables = {
    orders = { families = ["cf"], retention = var.tear_down ? "0" : "7d" }
  }
  sinks = {
    datasets = { shop = {} }
    kafka    = { main = { brokers = [var.kafka_bootstrap], topics = ["orders"] } }
  }
  secrets = { (var.hash_key) = { use = "hash" } }
  network = { subnetwork = var.subnetwork }

  pipelines = {
    orders = {
      source = local.orders
      sink   = { type = "bigquery", dataset = "shop", shape = "rows" }
      columns = {
        email  = { cell = "cf:email" }
        status = { cell = "cf:status" }
        total  = { cell = "cf:total", type = "int64" }
      }
      verify = { every = "24h" }
    }
    orders-kafka = {
      source = local.orders
      sink   = { type = "kafka", brokers = [var.kafka_bootstrap], topic = "orders", shape = "rows" }
    }
  }
}
