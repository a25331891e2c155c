job "web" {
  type     = "service"
  priority = 70

  group "main" {
    count = 1

    task "app" {
      driver = "raw_exec"

      config {
        command = "sleep"
        args    = ["3600"]
      }

      resources {
        cpu    = 1700
        memory = 2500
      }
    }
  }
}
