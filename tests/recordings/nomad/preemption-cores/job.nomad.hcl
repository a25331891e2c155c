job "web" {
  type     = "service"
  priority = 90

  group "main" {
    count = 1

    task "app" {
      driver = "raw_exec"

      config {
        command = "sleep"
        args    = ["3600"]
      }

      resources {
        cores  = 2
        memory = 128
      }
    }
  }
}
