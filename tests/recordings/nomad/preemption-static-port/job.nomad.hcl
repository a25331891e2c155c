job "web" {
  type     = "service"
  priority = 90

  group "main" {
    count = 1

    network {
      port "http" {
        static = 8080
      }
    }

    task "app" {
      driver = "raw_exec"

      config {
        command = "sleep"
        args    = ["3600"]
      }

      resources {
        cpu    = 100
        memory = 128
      }
    }
  }
}
