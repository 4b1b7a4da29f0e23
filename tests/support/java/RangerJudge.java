import com.fasterxml.jackson.databind.*;
import com.fasterxml.jackson.databind.node.*;
import java.io.*;
import java.util.*;
import org.apache.ranger.authorization.hadoop.config.RangerPluginConfig;
import org.apache.ranger.authorization.utils.JsonUtils;
import org.apache.ranger.plugin.contextenricher.RangerTagEnricher;
import org.apache.ranger.plugin.model.*;
import org.apache.ranger.plugin.policyengine.*;
import org.apache.ranger.plugin.store.RangerServiceResourceSignature;
import org.apache.ranger.plugin.util.*;

/** Ranger's own classes as a judge. It reads a file of JSON lines, and prints a line for each. */
public class RangerJudge {
  static final ObjectMapper JSON = new ObjectMapper();

  public static void main(String[] args) throws Exception {
    try (BufferedReader lines = new BufferedReader(new FileReader(args[1]))) {
      for (String line; (line = lines.readLine()) != null; )
        System.out.println(args[0].equals("decide") ? decide(JSON.readTree(line)) : parseTags(line));
    }
  }

  static <T> T read(JsonNode node, Class<T> type) {
    return JsonUtils.jsonToObject(node.toString(), type);
  }

  /** Each request is made as RangerKafkaAuthorizer makes it. */
  static JsonNode decide(JsonNode scene) {
    RangerPolicyEngineOptions options = new RangerPolicyEngineOptions();
    options.disableTagRetriever = true;
    options.disablePolicyRefresher = true;
    RangerPluginContext context =
        new RangerPluginContext(new RangerPluginConfig("kafka", null, "kafka", null, null, options));
    ServicePolicies policies = read(scene.get("policies"), ServicePolicies.class);
    RangerPolicyEngineImpl engine =
        new RangerPolicyEngineImpl(policies, context, read(scene.get("roles"), RangerRoles.class));
    for (Object enricher : context.getAuthContext().getRequestContextEnrichers().keySet())
      if (enricher instanceof RangerTagEnricher tags) tags.setServiceTags(read(scene.get("tags"), ServiceTags.class));

    ArrayNode answers = JSON.createArrayNode();
    for (JsonNode asked : scene.get("requests")) {
      RangerAccessResourceImpl resource = new RangerAccessResourceImpl();
      resource.setValue(asked.get("key").asText(), asked.get("name").asText());
      Set<String> groups = new HashSet<>();
      asked.get("groups").forEach(group -> groups.add(group.asText()));
      RangerAccessRequestImpl request = new RangerAccessRequestImpl();
      request.setResource(resource);
      request.setUser(asked.get("user").asText());
      request.setUserGroups(groups);
      request.setClientIPAddress(asked.get("host").asText());
      request.setAccessTime(new Date(asked.get("nowMs").asLong()));
      request.setAccessType(asked.get("access").asText());
      RangerAccessResult result = engine.evaluatePolicies(request, RangerPolicy.POLICY_TYPE_ACCESS, null);
      answers.addObject().put("allowed", result.getIsAllowed()).put("policy", result.getPolicyId());
    }
    engine.releaseResources(true);
    return answers;
  }

  /** Ranger ignores a field that it does not know, so this gives back what it understood. */
  static JsonNode parseTags(String line) throws Exception {
    ServiceTags tags = JsonUtils.jsonToObject(line, ServiceTags.class);
    ObjectNode result = JSON.createObjectNode();
    result.set("understood", JSON.readTree(JsonUtils.objectToJson(tags)));
    ArrayNode signatures = result.putArray("signatures");
    for (RangerServiceResource resource : tags.getServiceResources())
      signatures.add(new RangerServiceResourceSignature(resource).getSignature());
    return result;
  }
}
