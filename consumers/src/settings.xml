<?xml version="1.0" encoding="UTF-8"?>
<!-- Fills the private repository from the usual one, so that little is downloaded twice. -->
<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
  <profiles>
    <profile>
      <id>usual</id>
      <repositories>
        <repository>
          <id>usual</id>
          <url>${env.USUAL_REPOSITORY}</url>
          <releases><checksumPolicy>ignore</checksumPolicy></releases>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>usual</id>
          <url>${env.USUAL_REPOSITORY}</url>
          <releases><checksumPolicy>ignore</checksumPolicy></releases>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
  <activeProfiles>
    <activeProfile>usual</activeProfile>
  </activeProfiles>
</settings>
