import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.util.*;
import org.apache.atlas.model.discovery.SearchParameters;
import org.apache.atlas.model.glossary.*;
import org.apache.atlas.model.instance.*;
import org.apache.atlas.model.notification.EntityNotification.EntityNotificationV2;
import org.apache.atlas.model.notification.MessageSource;
import org.apache.atlas.model.typedef.*;
import org.apache.atlas.notification.AbstractNotification;
import org.apache.atlas.type.*;

/**
 * Judges JSON with Atlas's own classes. The arguments are model files. Standard input has
 * {checks: [{as, json}], notifications: [...]}, and standard output the faults of each check and the records of each notification.
 */
public class AtlasCheck {
  static final ObjectMapper JSON = new ObjectMapper();
  static final AtlasTypeRegistry TYPES = new AtlasTypeRegistry();
  static final Map<String, Class<?>> CLASSES = Map.of(
      "types", AtlasTypesDef.class,
      "entities", AtlasEntity.AtlasEntitiesWithExtInfo.class,
      "answer", AtlasEntity.AtlasEntitiesWithExtInfo.class,
      "classification", ClassificationAssociateRequest.class,
      "search", SearchParameters.class,
      "glossary", AtlasGlossary.class,
      "term", AtlasGlossaryTerm.class,
      "assignment", AtlasRelatedObjectId[].class);

  public static void main(String[] models) throws Exception {
    for (String path : models) {
      AtlasTypesDef model = AtlasType.fromJson(JSON.readTree(new File(path)).toString(), AtlasTypesDef.class);
      // Atlas adds these two by patches.
      for (AtlasEntityDef def : model.getEntityDefs())
        if (def.getName().equals("kafka_topic"))
          for (String name : List.of("partitionCount", "replicationFactor"))
            def.addAttribute(AtlasTypeUtil.createOptionalAttrDef(name, "int"));
      load(model);
    }
    JsonNode input = JSON.readTree(System.in);
    List<List<String>> faults = new ArrayList<>(), records = new ArrayList<>();
    for (JsonNode check : input.get("checks")) faults.add(judge(check.get("as").asText(), check.get("json")));
    for (JsonNode each : input.get("notifications")) {
      List<String> parts = new ArrayList<>();
      Object notification = AtlasType.fromJson(each.toString(), EntityNotificationV2.class);
      AbstractNotification.createNotificationMessages(notification, parts, new MessageSource());
      records.add(parts);
    }
    System.out.println(JSON.writeValueAsString(Map.of("faults", faults, "records", records)));
  }

  static void load(AtlasTypesDef types) throws Exception {
    var draft = TYPES.lockTypeRegistryForUpdate();
    boolean isGood = false;
    try {
      draft.addTypes(types);
      isGood = true;
    } finally {
      TYPES.releaseTypeRegistryForUpdate(draft, isGood);
    }
  }

  static List<String> judge(String as, JsonNode sent) {
    List<String> faults = new ArrayList<>();
    try {
      Object parsed = AtlasType.fromJson(sent.toString(), CLASSES.get(as));
      findLost("", sent, JSON.readTree(AtlasType.toJson(parsed)), faults);
      if (parsed instanceof AtlasTypesDef types) {
        for (var def : types.getEntityDefs()) if (!AtlasTypeUtil.isValidTypeName(def.getName())) faults.add("bad name");
        for (var def : types.getClassificationDefs()) if (!AtlasTypeUtil.isValidTraitTypeName(def.getName())) faults.add("bad name");
        load(types);
      }
      if (as.equals("entities")) for (var entity : ((AtlasEntity.AtlasEntitiesWithExtInfo) parsed).getEntities()) validate(entity, faults);
      if (parsed instanceof ClassificationAssociateRequest request) validate(request.getClassification(), faults);
    } catch (Exception error) {
      faults.add(error.toString());
    }
    return faults;
  }

  static void validate(AtlasClassification classification, List<String> faults) {
    TYPES.getClassificationTypeByName(classification.getTypeName()).validateValue(classification, "", faults);
  }

  static void validate(AtlasEntity entity, List<String> faults) {
    AtlasEntityType type = TYPES.getEntityTypeByName(entity.getTypeName());
    if (!type.validateValue(entity, entity.getTypeName(), faults)) faults.add("invalid");
    for (String name : entity.getAttributes().keySet()) if (type.getAttribute(name) == null) faults.add("unknown " + name);
    if (entity.getRelationshipAttributes() != null)
      for (String name : entity.getRelationshipAttributes().keySet()) if (!type.hasRelationshipAttribute(name)) faults.add("unknown " + name);
    if (entity.getClassifications() != null) for (var each : entity.getClassifications()) validate(each, faults);
  }

  /** Atlas drops what it does not know without a word, so what was sent must survive a round trip. */
  static void findLost(String path, JsonNode sent, JsonNode kept, List<String> faults) {
    if (sent.isObject())
      sent.fields().forEachRemaining(each -> findLost(path + "." + each.getKey(), each.getValue(), kept.path(each.getKey()), faults));
    else if (sent.isArray() && sent.path(0).isTextual()) {
      // Atlas keeps names in sets.
      if (!JSON.convertValue(sent, Set.class).equals(JSON.convertValue(kept, Set.class))) faults.add("lost " + path);
    } else if (sent.isArray()) for (int at = 0; at < sent.size(); at++) findLost(path + "." + at, sent.get(at), kept.path(at), faults);
    else if (!sent.isNull() && !sent.equals(kept)) faults.add("lost " + path);
  }
}
