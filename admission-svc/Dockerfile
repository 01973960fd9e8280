# Packages what "./mvnw package" has built.
FROM eclipse-temurin:17-jre
COPY --chown=10001:10001 target/quarkus-app /opt/slotgate/admission-svc
USER 10001:10001
# The channel reads up to 1,000 records ahead, and oversized ones may be a megabyte each.
ENTRYPOINT ["java", "-Xmx2g", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/slotgate/admission-svc/quarkus-run.jar"]
