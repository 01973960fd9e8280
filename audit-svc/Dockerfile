# Packages what "./mvnw package" has built.
FROM eclipse-temurin:17-jre
# A new volume takes its owner from here.
RUN install -d -o 10001 -g 10001 -m 0700 /var/lib/slotgate
COPY --chown=10001:10001 target/quarkus-app /opt/slotgate/audit-svc
USER 10001:10001
ENTRYPOINT ["java", "-Xmx512m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/slotgate/audit-svc/quarkus-run.jar"]
