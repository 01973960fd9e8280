# Stands in for Apache's image: the same Kafka, set up by the same wrapper class, with that image's user and paths.
FROM debian-java
COPY jars /opt/kafka/libs
COPY bin /opt/kafka/bin
RUN install -d -o 1000 -g 1000 /var/lib/kafka/data /opt/kafka/config /mnt/shared/config
ENV CLASSPATH=/opt/kafka/libs/*
USER 1000:1000
CMD ["/opt/kafka/bin/run"]
