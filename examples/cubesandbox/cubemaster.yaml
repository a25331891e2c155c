scheduler:
  node_max_mem_reserved_in_mb: 4096
  overcommit_ratio:
    cpu_ratio: 3.0
    mem_ratio: 2.0
  filter:
    enable_filters: [cpu, mem]
