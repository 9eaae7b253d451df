package loopmark.activation.service;

import static loopmark.activation.service.Gateway.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import loopmark.testkit.Child;
import loopmark.testkit.MongoReplicaSet;
import loopmark.testkit.MongoServer;
import loopmark.testkit.RedisCluster;
import loopmark.testkit.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The contract on a Redis Cluster and a replica set; after it, both change under the running gateway. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClustersIT extends ActivationContract {
    @AutoClose
    private RedisCluster redis;

    @AutoClose
    private MongoReplicaSet mongo;

    @Override
    Gateway open() {
        redis = RedisCluster.start();
        mongo = MongoReplicaSet.start();
        return Gateway.start("--redis " + redis.uri() + " --mongo " + mongo.uri("fleet") + "&w=majority");
    }

    @Test
    @Order(Order.DEFAULT + 1)
    void followsASlotToAnotherNode() {
        assertThat(redis.nodes()).allMatch(node -> !node.cli("dbsize").equals("0"));
        List<RedisServer> nodes = redis.nodes();
        String key = "loopmark:session:{b}moved";
        String slot = nodes.get(0).cli("cluster", "keyslot", key);
        RedisServer target = nodes.get(2);
        assertThat(target.cli("get", key)).startsWith("MOVED");
        String targetId = target.cli("cluster", "myid");
        target.cli("cluster", "setslot", slot, "importing", nodes.get(0).cli("cluster", "myid"));
        target.cli("cluster", "setslot", slot, "node", targetId);
        nodes.get(0).cli("cluster", "setslot", slot, "node", targetId);

        await().atMost(Child.PATIENCE)
                .until(() -> gateway.activateEventually("{b}moved", "key").equals(target.cli("get", key)));
    }

    @Test
    @Order(Order.DEFAULT + 2)
    void aDeviceSurvivesThePrimary() {
        token(gateway.activate("survivor", "key"));
        List<MongoServer> members = mongo.members();
        members.get(0).kill();
        mongo.elect(members.get(1), members.get(2));

        gateway.activateEventually("after-failover", "key");
        assertThat(gateway.activate("survivor", "other").status()).isEqualTo(403);
    }
}
