package io.weir.iotdb.ops.mailbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.UserPrincipal;
import java.util.Collections;
import java.util.List;

/** On Windows a temporary folder is as open as its parent, unless it has a list of its own. */
final class WindowsFolder {
  private static final String ACL = "acl:acl";

  private WindowsFolder() {}

  static Path createPrivate(Path parent, String prefix, UserPrincipal user) throws IOException {
    List<AclEntry> userAlone =
        Collections.singletonList(
            AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(user)
                .setPermissions(AclEntryPermission.values())
                .setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT)
                .build());
    FileAttribute<List<AclEntry>> fromTheStart =
        new FileAttribute<List<AclEntry>>() {
          @Override
          public String name() {
            return ACL;
          }

          @Override
          public List<AclEntry> value() {
            return userAlone;
          }
        };
    Path folder = Files.createTempDirectory(parent, prefix, fromTheStart);
    // Windows may have merged the parent's entries into that list.
    Files.setAttribute(folder, ACL, userAlone);
    return folder;
  }
}
