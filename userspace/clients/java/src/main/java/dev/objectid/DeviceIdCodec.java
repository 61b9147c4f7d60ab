// SPDX-License-Identifier: MIT

import com.mongodb.client.MongoDatabase;
import java.util.function.Supplier;
import org.bson.*;
import org.bson.codecs.*;
import org.bson.codecs.configuration.CodecRegistries;
import org.bson.types.ObjectId;

/** New ids come from {@code source}; {@code ids} is the ObjectIds behind it, or null. */
public record DeviceIdCodec(CollectibleCodec<Document> base, ObjectIds ids, Supplier<byte[]> source)
        implements CollectibleCodec<Document> {

    public DeviceIdCodec(CollectibleCodec<Document> base, ObjectIds ids) {
        this(base, ids, ids::newId);
    }

    public static MongoDatabase wrap(MongoDatabase database, ObjectIds ids) {
        return wrap(database, ids::newId);
    }

    public static MongoDatabase wrap(MongoDatabase database, Supplier<byte[]> source) {
        var registry = database.getCodecRegistry();
        var base = (CollectibleCodec<Document>) registry.get(Document.class);
        return database.withCodecRegistry(CodecRegistries.fromRegistries(
                CodecRegistries.fromCodecs(new DeviceIdCodec(base, null, source)), registry));
    }

    public Document generateIdIfAbsentFromDocument(Document doc) {
        return documentHasId(doc) ? doc : doc.append("_id", new ObjectId(source.get()));
    }

    public boolean documentHasId(Document doc) { return base.documentHasId(doc); }
    public BsonValue getDocumentId(Document doc) { return base.getDocumentId(doc); }
    public Class<Document> getEncoderClass() { return Document.class; }
    public Document decode(BsonReader in, DecoderContext c) { return base.decode(in, c); }
    public void encode(BsonWriter out, Document doc, EncoderContext c) { base.encode(out, doc, c); }
}
