# Kafka, admission-svc, audit-svc and gateway-svc. Run deploy/init first: see docs/guides/deploy.md.

x-client: &client
  KAFKA_BOOTSTRAP_SERVERS: kafka:9094
  KAFKA_SECURITY_PROTOCOL: SASL_SSL
  KAFKA_SASL_MECHANISM: SCRAM-SHA-512
  KAFKA_SSL_TRUSTSTORE_TYPE: PEM
  KAFKA_SSL_TRUSTSTORE_LOCATION: /etc/slotgate/ca.pem
  QUARKUS_HTTP_HOST: 0.0.0.0

x-service: &service
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  # SQLite and Kafka's compressors unpack their native libraries there.
  tmpfs: ["/tmp:exec"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  healthcheck:
    # Bash is the one HTTP client that every version of the base image has.
    test:
      - CMD
      - bash
      - -c
      - >-
        exec 3<>/dev/tcp/127.0.0.1/$$QUARKUS_HTTP_PORT &&
        printf 'GET /q/health/ready HTTP/1.0\r\nHost: localhost\r\n\r\n' >&3 &&
        read -r _ status _ <&3 && [ "$$status" = 200 ]
    interval: 10s
    timeout: 5s
    start_period: 60s

x-kafka-admin: &kafka-admin
  SLOTGATE_KAFKA_ADMIN_ADDRESS: 127.0.0.1:9091
  SLOTGATE_KAFKA_ADMIN_PASSWORD: ${SLOTGATE_KAFKA_ADMIN_PASSWORD:?run deploy/init}

services:
  kafka:
    image: &kafka-image apache/kafka:4.2.2
    restart: unless-stopped
    stop_grace_period: 60s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ports:
      - ${SLOTGATE_KAFKA_BIND:-127.0.0.1}:9092:9092
    volumes:
      - kafka:/var/lib/kafka/data
      - ./deploy/site/kafka:/etc/kafka/secrets:ro
      - ./deploy/kafka:/opt/slotgate:ro
    environment:
      <<: *kafka-admin
      CLUSTER_ID: ${SLOTGATE_KAFKA_CLUSTER_ID:?run deploy/init}
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 4
      # Compression must not get a record past the limit on its size: every reader would have to expand it.
      KAFKA_MAX_DECOMPRESSED_MESSAGE_BYTES: 1048588
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0

      # FLEET is published, and COMPOSE is for the other containers. Only ADMIN and CONTROLLER know the superuser, and
      # they do not leave this container.
      KAFKA_LISTENERS: FLEET://0.0.0.0:9092,COMPOSE://0.0.0.0:9094,ADMIN://127.0.0.1:9091,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: FLEET://${SLOTGATE_KAFKA_NAME:-localhost}:9092,COMPOSE://kafka:9094,ADMIN://127.0.0.1:9091
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: FLEET:SASL_SSL,COMPOSE:SASL_SSL,ADMIN:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: ADMIN
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_SSL_KEYSTORE_TYPE: PEM
      KAFKA_SSL_KEYSTORE_LOCATION: /etc/kafka/secrets/broker.pem

      KAFKA_SASL_ENABLED_MECHANISMS: PLAIN
      KAFKA_SASL_MECHANISM_INTER_BROKER_PROTOCOL: PLAIN
      KAFKA_SASL_MECHANISM_CONTROLLER_PROTOCOL: PLAIN
      KAFKA_LISTENER_NAME_ADMIN_PLAIN_SASL_JAAS_CONFIG: &superuser >-
        org.apache.kafka.common.security.plain.PlainLoginModule required
        username="admin" password="${SLOTGATE_KAFKA_ADMIN_PASSWORD:?run deploy/init}"
        user_admin="${SLOTGATE_KAFKA_ADMIN_PASSWORD:?run deploy/init}";
      KAFKA_LISTENER_NAME_CONTROLLER_PLAIN_SASL_JAAS_CONFIG: *superuser
      KAFKA_LISTENER_NAME_FLEET_SASL_ENABLED_MECHANISMS: SCRAM-SHA-512
      KAFKA_LISTENER_NAME_COMPOSE_SASL_ENABLED_MECHANISMS: SCRAM-SHA-512
      # The image reads three underscores as a hyphen.
      KAFKA_LISTENER_NAME_FLEET_SCRAM___SHA___512_SASL_JAAS_CONFIG: &scram >-
        org.apache.kafka.common.security.scram.ScramLoginModule required;
      KAFKA_LISTENER_NAME_COMPOSE_SCRAM___SHA___512_SASL_JAAS_CONFIG: *scram

      # Else a connection would outlast the removal of its login, or a new password.
      KAFKA_CONNECTIONS_MAX_REAUTH_MS: 30000
      KAFKA_AUTHORIZER_CLASS_NAME: org.apache.kafka.metadata.authorizer.StandardAuthorizer
      KAFKA_ALLOW_EVERYONE_IF_NO_ACL_FOUND: "false"
      KAFKA_SUPER_USERS: User:admin
    healthcheck:
      # The broker opens this port only when it has recovered its logs and loaded the ACLs.
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/9091"]
      interval: 5s
      timeout: 5s
      start_period: 120s

  # Gives the services below their logins and rights, and exits.
  enrol:
    image: *kafka-image
    network_mode: service:kafka
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      kafka: {condition: service_healthy}
    volumes:
      - ./deploy/kafka:/opt/slotgate:ro
    environment:
      <<: *kafka-admin
      ADMISSION_PASSWORD: ${SLOTGATE_KAFKA_ADMISSION_PASSWORD:?run deploy/init}
      AUDIT_PASSWORD: ${SLOTGATE_KAFKA_AUDIT_PASSWORD:?run deploy/init}
      GATEWAY_PASSWORD: ${SLOTGATE_KAFKA_GATEWAY_PASSWORD:?run deploy/init, or after an upgrade deploy/init-gateway}
    command:
      - bash
      - -ec
      - |
        printenv ADMISSION_PASSWORD | /opt/slotgate/enrol admission admission
        printenv AUDIT_PASSWORD | /opt/slotgate/enrol audit audit
        printenv GATEWAY_PASSWORD | /opt/slotgate/enrol gateway gateway

  admission:
    <<: *service
    # With a slash, the name would be that of an account on Docker Hub, from which Compose may pull.
    image: slotgate-admission-svc
    build: admission-svc
    depends_on:
      enrol: {condition: service_completed_successfully}
    ports:
      - 127.0.0.1:8081:8081
    volumes:
      # A folder, since a file that is mounted alone would not follow its replacement.
      - ./deploy/site/admission:/etc/slotgate:ro
    environment:
      <<: *client
      KAFKA_SASL_JAAS_CONFIG: >-
        org.apache.kafka.common.security.scram.ScramLoginModule required
        username="admission" password="${SLOTGATE_KAFKA_ADMISSION_PASSWORD:?run deploy/init}";
      QUARKUS_HTTP_PORT: 8081
      SLOTGATE_POLICY: /etc/slotgate/policy.yaml
      SLOTGATE_ADMISSION_SIGNING_KEY: /etc/slotgate/signing.pem
      SLOTGATE_ADMISSION_INSTANCE: compose

  audit:
    <<: *service
    image: slotgate-audit-svc
    build: audit-svc
    depends_on:
      # Admission creates the topics.
      admission: {condition: service_healthy}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - audit:/var/lib/slotgate
      - ./deploy/site/audit:/etc/slotgate:ro
    environment:
      <<: *client
      KAFKA_SASL_JAAS_CONFIG: >-
        org.apache.kafka.common.security.scram.ScramLoginModule required
        username="audit" password="${SLOTGATE_KAFKA_AUDIT_PASSWORD:?run deploy/init}";
      QUARKUS_HTTP_PORT: 8080
      SLOTGATE_AUDIT_STATE: /var/lib/slotgate
      SLOTGATE_AUDIT_TOKEN_FILE: /etc/slotgate/token

  gateway:
    <<: *service
    image: slotgate-gateway-svc
    build: gateway-svc
    depends_on:
      admission: {condition: service_healthy}
    ports:
      - ${SLOTGATE_GATEWAY_BIND:-127.0.0.1}:8443:8443
      # Health and metrics. It takes no request here.
      - 127.0.0.1:8085:8085
    volumes:
      - ./deploy/site/gateway:/etc/slotgate:ro
    environment:
      <<: *client
      KAFKA_SASL_JAAS_CONFIG: >-
        org.apache.kafka.common.security.scram.ScramLoginModule required
        username="gateway" password="${SLOTGATE_KAFKA_GATEWAY_PASSWORD:?run deploy/init, or after an upgrade deploy/init-gateway}";
      QUARKUS_HTTP_PORT: 8085
      QUARKUS_HTTP_SSL_PORT: 8443
      QUARKUS_HTTP_SSL_CERTIFICATE_FILES: /etc/slotgate/certificate.pem
      QUARKUS_HTTP_SSL_CERTIFICATE_KEY_FILES: /etc/slotgate/key.pem
      SLOTGATE_GATEWAY_TOKENS: /etc/slotgate/tokens

volumes:
  kafka:
  audit:
