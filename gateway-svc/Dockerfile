# Packages what "./mvnw package" has built.
FROM eclipse-temurin:17-jre
COPY --chown=10001:10001 target/quarkus-app /opt/slotgate/gateway-svc
USER 10001:10001
ENTRYPOINT ["java", "-Xmx1g", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/slotgate/gateway-svc/quarkus-run.jar"]
