variable "replicas" {
  type    = number
  default = 3
}

job "shop" {
  datacenters = ["east", "west"]
  priority    = 60

  group "web" {
    count = var.replicas

    constraint {
      distinct_hosts = true
    }

    network {
      port "http" {
        static = 8080
      }
    }

    task "server" {
      driver = "docker"

      config {
        image = "shop/web:1.4"
      }

      resources {
        cpu    = 2000
        memory = 2048
      }
    }
  }

  group "worker" {
    count = 2

    task "queue" {
      driver = "docker"

      config {
        image = "shop/worker:1.4"
      }

      resources {
        cores  = 1
        memory = 4096
      }
    }
  }
}
