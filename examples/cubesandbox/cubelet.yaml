# For 192.0.2.24. The other nodes set no limits, so their quotas are derived.
host:
  quota:
    mcpu_limit: 24000
    mem_limit: 48Gi
