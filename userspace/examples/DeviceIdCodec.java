// SPDX-License-Identifier: MIT

import com.mongodb.client.MongoDatabase;
import org.bson.*;
import org.bson.codecs.*;
import org.bson.codecs.configuration.CodecRegistries;
import org.bson.types.ObjectId;

public record DeviceIdCodec(CollectibleCodec<Document> base, ObjectIds ids)
        implements CollectibleCodec<Document> {

    public static MongoDatabase wrap(MongoDatabase database, ObjectIds ids) {
        var registry = database.getCodecRegistry();
        var base = (CollectibleCodec<Document>) registry.get(Document.class);
        return database.withCodecRegistry(CodecRegistries.fromRegistries(
                CodecRegistries.fromCodecs(new DeviceIdCodec(base, ids)), registry));
    }

    public Document generateIdIfAbsentFromDocument(Document doc) {
        return documentHasId(doc) ? doc : doc.append("_id", new ObjectId(ids.newId()));
    }

    public boolean documentHasId(Document doc) { return base.documentHasId(doc); }
    public BsonValue getDocumentId(Document doc) { return base.getDocumentId(doc); }
    public Class<Document> getEncoderClass() { return Document.class; }
    public Document decode(BsonReader in, DecoderContext c) { return base.decode(in, c); }
    public void encode(BsonWriter out, Document doc, EncoderContext c) { base.encode(out, doc, c); }
}
