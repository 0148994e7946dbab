package io.weir.iotdb.weave;

import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.field.FieldDescription;
import net.bytebuddy.description.field.FieldList;
import net.bytebuddy.description.method.MethodList;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.OpenedClassReader;

/** Adds a private method to a host class. */
abstract class AddedMethod extends AsmVisitorWrapper.AbstractBase {
  static final int ACCESS = Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC;

  abstract void writeTo(ClassVisitor hostClass, Implementation.Context context);

  @Override
  public final ClassVisitor wrap(
      TypeDescription type,
      ClassVisitor next,
      Implementation.Context context,
      TypePool pool,
      FieldList<FieldDescription.InDefinedShape> fields,
      MethodList<?> methods,
      int writerFlags,
      int readerFlags) {
    return new ClassVisitor(OpenedClassReader.ASM_API, next) {
      @Override
      public void visitEnd() {
        writeTo(next, context);
        super.visitEnd();
      }
    };
  }
}
