# An emulated processor takes minutes to start each service.
services:
  kafka: &patient
    healthcheck: {start_period: 30m, timeout: 1m, interval: 40s}
  admission: *patient
  audit: *patient
  gateway: *patient
