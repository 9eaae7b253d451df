package com.alibaba.dubbo.performance.demo.provider;

/** The one call of the mesh benchmark. */
public interface IHelloService {
    /** Sleeps, then returns {@link String#hashCode()}. */
    int hash(String text);
}
