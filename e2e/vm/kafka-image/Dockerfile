# Stands in for Apache's image: the same Kafka, set up by the same wrapper class, with that image's user and paths.
FROM debian-java
COPY jars /opt/kafka/libs
COPY bin /opt/kafka/bin
COPY dev /opt/kafka/classes/dev
RUN install -d -o 1000 -g 1000 /var/lib/kafka/data /opt/kafka/config /mnt/shared/config
ENV CLASSPATH=/opt/kafka/libs/*:/opt/kafka/classes
ENV JDK_JAVA_OPTIONS=-Dorg.slf4j.simpleLogger.defaultLogLevel=warn
# With the usual times, an emulated broker takes itself for dead.
ENV KAFKA_BROKER_HEARTBEAT_INTERVAL_MS=20000 KAFKA_BROKER_SESSION_TIMEOUT_MS=600000
ENV KAFKA_INITIAL_BROKER_REGISTRATION_TIMEOUT_MS=600000 KAFKA_CONTROLLER_QUORUM_REQUEST_TIMEOUT_MS=60000
USER 1000:1000
CMD ["/opt/kafka/bin/run"]
